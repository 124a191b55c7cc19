//! The report as text.

use std::fmt::{self, Display, Formatter};

use failure_first::__private::count;
use serde_json::Value;

use super::{Cell, Class, Finding, Report, Row, Verdict};

/// The longest text and list of a call that are shown whole, and the longest line.
const MAX_TEXT: usize = 120;
const MAX_ITEMS: usize = 12;
const MAX_LINE: usize = 600;

impl Display for Class {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Arguments => "arguments",
            Self::Execution => "execution",
            Self::Timeout => "timeout",
            Self::Truncation => "truncation",
            Self::Partial => "partial",
        })
    }
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Held => "held",
            Self::Broken => "broken",
            Self::NotApplicable => "not applicable",
            Self::Untested => "untested",
        })
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let width = self.rows.iter().map(|row| row.tool.len()).fold("tool".len(), usize::max);
        let mut write_line = |first: &str, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!("  {cell:<10}")).collect();
            writeln!(out, "{:<width$}{}", line(first), cells.trim_end())
        };
        write_line("tool", Class::ALL.map(|class| class.to_string()).into())?;
        for row in &self.rows {
            write_line(
                &row.tool,
                row.cells.values().map(|cell| cell.verdict().to_string()).collect(),
            )?;
        }
        for row in &self.rows {
            write_findings(out, row)?;
        }
        write_needs(out, &self.rows)?;
        for problem in &self.problems {
            writeln!(out, "\nerror: {}", problem.lines().map(line).collect::<Vec<_>>().join("\n"))?;
        }
        let verdicts = [Verdict::Held, Verdict::Broken, Verdict::Untested];
        let counts = verdicts.map(|verdict| (self.count(verdict), verdict)).into_iter();
        let counts = counts
            .filter(|(cells, _)| *cells > 0)
            .map(|(cells, verdict)| format!(", {cells} {verdict}"));
        let tools = count(self.rows.len(), "tool");
        let calls = count(self.calls, "call");
        write!(out, "\n{tools}, {calls}, seed {}{}", self.seed, String::from_iter(counts))
    }
}

fn write_findings(out: &mut Formatter<'_>, row: &Row) -> fmt::Result {
    for (class, cell) in &row.cells {
        let Cell::Broken { findings } = cell else { continue };
        for Finding { rule, cause, fix, exchange } in findings {
            writeln!(out, "\n{}, {class}: broken ({rule}): {}", line(&row.tool), line(cause))?;
            writeln!(out, "  call:  {}", line(&shortened(&exchange.call).to_string()))?;
            writeln!(out, "  reply: {}", line(exchange.reply.lines().next().unwrap_or_default()))?;
            writeln!(out, "  help:  {fix}")?;
        }
    }
    Ok(())
}

/// The cells that need the same thing share a paragraph.
fn write_needs(out: &mut Formatter<'_>, rows: &[Row]) -> fmt::Result {
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    for row in rows {
        for needs in row.cells.values().filter_map(Cell::needs) {
            let tool = line(&row.tool);
            match groups.iter_mut().find(|(known, _)| *known == needs) {
                Some((_, tools)) if tools.contains(&tool) => {}
                Some((_, tools)) => tools.push(tool),
                None => groups.push((needs, vec![tool])),
            }
        }
    }
    for (needs, tools) in groups {
        writeln!(out, "\n{}: untested: {}", tools.join(", "), line(needs))?;
    }
    Ok(())
}

/// With the size of each long text and list in place of its end. The JSON has them whole.
fn shortened(value: &Value) -> Value {
    match value {
        Value::String(text) if text.chars().count() > MAX_TEXT => {
            let start: String = text.chars().take(8).collect();
            format!("{start}[...{} characters in all]", text.chars().count()).into()
        }
        Value::Array(items) if items.len() > MAX_ITEMS => {
            [shortened(&items[0]), format!("[...{} items in all]", items.len()).into()].into()
        }
        Value::Array(items) => items.iter().map(shortened).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, value)| (key.clone(), shortened(value))).collect()
        }
        _ => value.clone(),
    }
}

/// A tool's text on one line, with nothing in it that a terminal would act on.
fn line(text: &str) -> String {
    let mut line = String::new();
    for (index, c) in text.chars().enumerate() {
        if index == MAX_LINE {
            return line + "…";
        } else if c.is_control() {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}
