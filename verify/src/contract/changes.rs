//! The differences between two contracts, each with its class.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::literal::{literal, printable};

/// How much a change matters to a caller. The worst is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    /// Only what a model reads is different.
    Wording,
    /// A call that worked is still accepted, and its reply still has what it had.
    Behaviour,
    /// A caller that worked may fail.
    Breaking,
}

/// Every difference, the worst first.
#[derive(Debug, Serialize)]
pub(crate) struct Changes {
    worst: Option<Class>,
    changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
pub(super) struct Change {
    class: Class,
    /// Absent for the server's instructions.
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    /// Such as `input.filter.labels[]`. Absent for the tool as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    message: String,
    /// By how much a wording has grown.
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<i64>,
}

/// Records the changes at one place.
pub(super) struct Recorder<'a> {
    changes: &'a mut Vec<Change>,
    tool: Option<&'a str>,
    place: String,
}

impl Changes {
    pub(super) fn new(mut changes: Vec<Change>) -> Self {
        changes.sort_by_key(|change| std::cmp::Reverse(change.class));
        Self { worst: changes.first().map(|change| change.class), changes }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// `None` if nothing has changed.
    pub(crate) fn worst(&self) -> Option<Class> {
        self.worst
    }
}

impl<'a> Recorder<'a> {
    pub(super) fn new(changes: &'a mut Vec<Change>, tool: Option<&'a str>) -> Self {
        Self { changes, tool, place: String::new() }
    }

    /// A recorder for a place inside this one.
    pub(super) fn at(&mut self, step: impl fmt::Display) -> Recorder<'_> {
        Recorder { changes: self.changes, tool: self.tool, place: format!("{}{step}", self.place) }
    }

    /// How many changes there are so far, at any place.
    pub(super) fn count(&self) -> usize {
        self.changes.len()
    }

    pub(super) fn add(&mut self, class: Class, message: &str) {
        self.push(class, message, None);
    }

    /// Records that the fact `key` came, went, or has another value.
    pub(super) fn fact(
        &mut self,
        class: Class,
        key: &str,
        old: Option<&Value>,
        new: Option<&Value>,
    ) {
        if class == Class::Wording {
            return self.wording(key, size(old), size(new));
        }
        let message = match (old.map(brief), new.map(brief)) {
            (Some(old), Some(new)) => format!("{key} changed from {old} to {new}"),
            (Some(old), None) => format!("{key} removed (was {old})"),
            (None, Some(new)) => format!("{key} added ({new})"),
            (None, None) => return,
        };
        self.add(class, &message);
    }

    /// Records a new wording of `what`, by its sizes in bytes.
    pub(super) fn wording(&mut self, what: &str, old: usize, new: usize) {
        let growth = new as i64 - old as i64;
        let message = format!("{what} changed, from {old} to {new} bytes ({growth:+})");
        self.push(Class::Wording, &message, Some(growth));
    }

    fn push(&mut self, class: Class, message: &str, bytes: Option<i64>) {
        self.changes.push(Change {
            class,
            tool: self.tool.map(printable),
            place: (!self.place.is_empty()).then(|| printable(&self.place)),
            message: printable(message),
            bytes,
        });
    }
}

fn size(value: Option<&Value>) -> usize {
    match value {
        None => 0,
        Some(Value::String(text)) => text.len(),
        Some(other) => other.to_string().len(),
    }
}

/// A value that is short enough for a line.
pub(super) fn brief(value: &Value) -> String {
    const MAX_CHARACTERS: usize = 120;
    let text =
        if value.is_null() || value.is_number() { value.to_string() } else { literal(value) };
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Wording => "wording",
            Self::Behaviour => "behaviour",
            Self::Breaking => "breaking",
        })
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return formatter.write_str("no changes");
        }
        let mut separator = "";
        for group in self.changes.chunk_by(|left, right| left.class == right.class) {
            write!(formatter, "{separator}{} ({}):", group[0].class, group.len())?;
            for Change { tool, place, message, .. } in group {
                write!(formatter, "\n  {}", tool.as_deref().unwrap_or("the server"))?;
                if let Some(place) = place {
                    write!(formatter, " {place}")?;
                }
                write!(formatter, ": {message}")?;
            }
            separator = "\n\n";
        }
        Ok(())
    }
}
