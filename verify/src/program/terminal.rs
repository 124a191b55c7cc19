//! Putting text that another program wrote in front of a person.

use std::io::{self, Write};

use serde::Serialize;

/// Writes a line to stdout. A reader that has left, as `head` does, is not an error.
pub fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes indented JSON. It escapes the control characters that JSON itself would let through.
pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut json = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c.is_control() && c != '\n' {
            json.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            json.push(c);
        }
    }
    print(&json)
}

/// Escapes control characters other than line ends, so that a server cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\n' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of `text`, on one line.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let mut chars = text.trim().chars();
    let start: String = chars.by_ref().take(max_chars).collect();
    let ellipsis = if chars.next().is_some() { "…" } else { "" };
    printable(&start).replace('\n', " ") + ellipsis
}
