//! Markdown tables of figures and ratios.

use std::process::Command;

use anyhow::Result;

/// Prints a table whose first column is text and whose others are figures.
pub fn table<H: AsRef<str>>(headings: &[H], rows: &[Vec<String>]) {
    let headings: Vec<_> = headings.iter().map(AsRef::as_ref).collect();
    println!("\n| {} |\n|---|{}", headings.join(" | "), "--:|".repeat(headings.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
}

/// A label, then figures with `decimals` places.
pub fn row(label: &str, figures: impl IntoIterator<Item = f64>, decimals: usize) -> Vec<String> {
    let figures = figures.into_iter().map(|figure| number(figure, decimals));
    std::iter::once(label.to_owned()).chain(figures).collect()
}

/// With commas between the thousands.
pub fn number(value: f64, decimals: usize) -> String {
    let mut text = format!("{value:.decimals$}");
    let sign = usize::from(text.starts_with('-'));
    let mut place = text.find('.').unwrap_or(text.len());
    while place > 3 + sign {
        place -= 3;
        text.insert(place, ',');
    }
    text
}

/// `cost` as a multiple of `base`, such as `0.80x`. If a side has no cost, there is no ratio.
pub fn ratio(cost: f64, base: f64) -> String {
    if cost > 0.0 && base > 0.0 { format!("{}x", number(cost / base, 2)) } else { "–".into() }
}

/// Prints a table of single results, each with its label.
pub fn results(results: &[(&str, String)]) {
    let rows = results.iter().map(|(label, result)| vec![label.to_string(), result.clone()]);
    table(&["Measure", "Result"], &rows.collect::<Vec<_>>());
}

/// What the figures were measured on.
pub fn machine() -> Result<String> {
    let processors = std::fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name"));
    let model = model.map_or(std::env::consts::ARCH, |it| it.trim_start_matches(['\t', ' ', ':']));
    let cores = std::thread::available_parallelism()?;
    let compiler = String::from_utf8(Command::new("rustc").arg("--version").output()?.stdout)?;
    let load = std::fs::read_to_string("/proc/loadavg")?;
    let load = load.split(' ').next().unwrap_or_default();
    Ok(format!("{model}, {cores} cores, Linux, {}; load {load} at the start.", compiler.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lower_cost_has_a_lower_ratio() {
        assert_eq!(ratio(1.0, 2.0), "0.50x");
        assert_eq!(ratio(3.0, 2.0), "1.50x");
    }

    #[test]
    fn a_side_that_measured_nothing_has_no_ratio() {
        for (cost, base) in [(0.0, 1.0), (1.0, 0.0), (f64::NAN, 1.0), (1.0, f64::NAN)] {
            assert_eq!(ratio(cost, base), "–");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(number(1_234_567.0, 0), "1,234,567");
        assert_eq!(number(999.96, 1), "1,000.0");
        assert_eq!(number(-123.0, 0), "-123");
    }
}
