//! Laying text out in columns.

use textwrap::{Options, WordSplitter};

const GUTTER: &str = " │ ";

pub fn terminal_width() -> usize {
    let from_variable = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let of_terminal = || terminal_size::terminal_size().map(|(width, _)| width.0.into());
    from_variable.or_else(of_terminal).unwrap_or(100).clamp(60, 160)
}

/// A table whose rows each have one cell for every column, with a rule between rows.
pub fn table(rows: &[Vec<String>], width: usize) -> String {
    let count = rows[0].len();
    let cell_width = (width - (count - 1) * GUTTER.chars().count()) / count;
    let rule = vec!["─".repeat(cell_width); count].join("─┼─") + "\n";
    let rows: Vec<_> = rows.iter().map(|cells| row(cells, cell_width)).collect();
    rows.join(&rule)
}

fn row(cells: &[String], width: usize) -> String {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    let cells: Vec<_> = cells.iter().map(|cell| textwrap::wrap(cell, &options)).collect();
    let height = cells.iter().map(Vec::len).max().unwrap_or(0);
    let line = |index: usize| {
        let part =
            |lines: &Vec<_>| format!("{:width$}", lines.get(index).map_or("", AsRef::as_ref));
        let parts: Vec<_> = cells.iter().map(part).collect();
        parts.join(GUTTER).trim_end().to_owned() + "\n"
    };
    (0..height).map(line).collect()
}
