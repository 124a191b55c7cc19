//! Markdown tables, and verdicts on targets.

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

/// `cost` as a multiple of `base`, such as `0.80x`.
pub fn ratio(cost: f64, base: f64) -> String {
    format!("{}x", number(cost / base, 2))
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    Under(f64),
}

impl Target {
    fn is_met_by(self, value: f64) -> bool {
        value.is_finite()
            && match self {
                Self::AtMost(limit) => value <= limit,
                Self::AtLeast(limit) => value >= limit,
                Self::Under(limit) => value < limit,
            }
    }
}

/// A figure beside its target.
pub struct Verdict {
    what: String,
    value: f64,
    unit: &'static str,
    decimals: usize,
    target: Target,
}

impl Verdict {
    /// Of `numerator / denominator`. A side that measured nothing meets no target.
    pub fn ratio(
        what: impl Into<String>,
        numerator: f64,
        denominator: f64,
        target: Target,
    ) -> Self {
        let value = if numerator > 0.0 { numerator / denominator } else { f64::NAN };
        Self { what: what.into(), value, unit: "x", decimals: 2, target }
    }

    pub fn count(what: impl Into<String>, count: u64, target: Target) -> Self {
        Self { what: what.into(), value: count as f64, unit: "", decimals: 0, target }
    }

    pub fn milliseconds(what: impl Into<String>, value: f64, target: Target) -> Self {
        Self { what: what.into(), value, unit: " ms", decimals: 2, target }
    }

    pub fn is_met(&self) -> bool {
        self.target.is_met_by(self.value)
    }

    fn row(&self) -> Vec<String> {
        let Self { what, value, unit, decimals, target } = self;
        let (words, limit) = match target {
            Target::AtMost(limit) => ("at most", limit),
            Target::AtLeast(limit) => ("at least", limit),
            Target::Under(limit) => ("under", limit),
        };
        // A near miss must not be rounded into a figure that meets the target.
        let agrees = |&places: &usize| {
            let shown = format!("{value:.places$}").parse();
            shown.is_ok_and(|shown| target.is_met_by(shown) == self.is_met())
        };
        let places = (*decimals..9).find(agrees).unwrap_or(*decimals);
        vec![
            what.clone(),
            format!("{}{unit}", number(*value, places)),
            format!("{words} {limit}{unit}"),
            if self.is_met() { "met" } else { "missed" }.to_owned(),
        ]
    }
}

pub fn verdicts(verdicts: &[Verdict]) {
    let rows: Vec<_> = verdicts.iter().map(Verdict::row).collect();
    table(&["Measure", "Result", "Target", "Verdict"], &rows);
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
    use super::Target::*;
    use super::*;

    fn shown(numerator: f64, denominator: f64, target: Target) -> String {
        Verdict::ratio("", numerator, denominator, target).row()[1..].join(", ")
    }

    #[test]
    fn a_ratio_is_judged_in_the_direction_of_its_target() {
        assert_eq!(shown(1.0, 2.0, AtMost(1.0)), "0.50x, at most 1x, met");
        assert_eq!(shown(3.0, 2.0, AtMost(1.0)), "1.50x, at most 1x, missed");
        assert_eq!(shown(10.0, 2.0, AtLeast(5.0)), "5.00x, at least 5x, met");
        assert_eq!(shown(9.0, 2.0, AtLeast(5.0)), "4.50x, at least 5x, missed");
        assert!(!Verdict::milliseconds("", 20.0, Under(20.0)).is_met());
    }

    #[test]
    fn a_near_miss_is_not_rounded_away() {
        assert_eq!(shown(1004.0, 1000.0, AtMost(1.0)), "1.004x, at most 1x, missed");
    }

    #[test]
    fn a_side_that_measured_nothing_meets_no_target() {
        assert!(!Verdict::ratio("", 0.0, 1.0, AtMost(1.0)).is_met());
        assert!(!Verdict::ratio("", 1.0, 0.0, AtLeast(5.0)).is_met());
        assert!(!Verdict::ratio("", 1.0, f64::NAN, AtMost(1.0)).is_met());
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(number(1_234_567.0, 0), "1,234,567");
        assert_eq!(number(999.96, 1), "1,000.0");
        assert_eq!(number(-123.0, 0), "-123");
    }
}
