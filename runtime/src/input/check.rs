//! The state of one check of arguments, and what it finds.
//!
//! A note starts with an empty path, and each level puts its step in front on the way out. So
//! arguments that give no cause for a note pay nothing for paths.

use serde_json::Value;

use super::{Bounds, Limits, Shape, Variant};
use crate::context::Context;
use crate::failure::Fault;
use crate::output::Window;
use crate::wording;

/// Faults, and likewise repairs, past this many are only counted.
const MAX_NOTES: usize = 20;

/// What a server asks of the arguments of every tool.
#[derive(Clone)]
pub(crate) struct Rules {
    pub limits: Limits,
    /// Keys that a client adds by itself.
    pub ignored_keys: Vec<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            ignored_keys: vec!["toolCallId".into(), "wait_for_previous".into()],
        }
    }
}

pub struct Check<'a> {
    pub(super) rules: &'a Rules,
    pub(crate) strict: bool,
    /// Whether to note every value, to recognise the call again.
    pub(crate) records: bool,
    /// Whether the tool has a secret anywhere, which malformed JSON text could hold.
    pub(crate) has_secrets: bool,
    pub(crate) context: Option<&'a Context>,
    pub(crate) window: Option<Window>,
    pub(super) in_secret: bool,
    pub(super) in_key: bool,
    pub(super) depth: usize,
    pub(super) newtypes: usize,
    pub(super) secrets: Vec<String>,
    /// What was sent for the fields of every object that is open, innermost last.
    pub(super) sent: Vec<Option<Value>>,
    notes: Vec<(String, Note)>,
    /// Notes that were made early, and belong at the end.
    pub(super) last_notes: std::ops::Range<usize>,
    faults: usize,
    repairs: usize,
}

enum Note {
    Fault { problem: Problem, of_key: bool },
    Repair(Repair),
    Default(Value),
    Leaf { json: String, secret: bool },
}

/// A `got` is an echo: short, on one line, and never a secret.
pub(crate) enum Problem {
    Missing(Box<(Shape, Bounds)>),
    Type { expected: &'static str, got: String },
    Range { bounds: Box<Bounds>, unit: Unit, got: String },
    Unknown { nearest: Option<&'static str>, known: Vec<&'static str> },
    Twice(&'static str),
    Choice { allowed: Vec<&'static str>, got: String },
    Pattern { pattern: &'static str, got: String },
    MissingTag(Vec<&'static str>),
    Forms { variants: &'static [Variant], got: String },
    Repeated,
    Inexact,
    Refused(String),
    BadCursor,
    TooLarge(usize),
    TooDeep(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Value,
    Characters,
    Items,
    Entries,
    Bytes,
}

pub(crate) enum Repair {
    /// Text was read as a value of this JSON type.
    Unquoted(&'static str),
    LeftOut,
    Respelt(&'static str),
    Renamed(&'static str),
    Unwrapped,
}

pub(super) enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

#[derive(Default)]
pub(crate) struct Findings {
    pub faults: Vec<Fault>,
    pub more_faults: usize,
    pub repaired: Vec<String>,
    pub more_repairs: usize,
    pub defaults: Vec<(String, Value)>,
    pub secrets: Vec<String>,
    pub leaves: Vec<Leaf>,
}

/// One checked value.
pub(crate) struct Leaf {
    pub path: String,
    pub json: String,
    pub secret: bool,
}

impl<'a> Check<'a> {
    #[inline]
    pub(crate) fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            strict: false,
            records: false,
            has_secrets: false,
            context: None,
            window: None,
            in_secret: false,
            in_key: false,
            depth: 0,
            newtypes: 0,
            secrets: Vec::new(),
            sent: Vec::with_capacity(16),
            notes: Vec::new(),
            last_notes: 0..0,
            faults: 0,
            repairs: 0,
        }
    }

    #[cold]
    pub(crate) fn fault<T>(&mut self, problem: impl FnOnce(&Self) -> Problem) -> Option<T> {
        self.faults += 1;
        if self.faults <= MAX_NOTES {
            let (problem, of_key) = (problem(self), self.in_key);
            self.notes.push((String::new(), Note::Fault { problem, of_key }));
        }
        None
    }

    pub(super) fn mismatch<T>(&mut self, expected: &'static str, value: &Value) -> Option<T> {
        self.fault(|check| {
            let may_hold_secret = check.has_secrets && matches!(expected, "object" | "array");
            let got = wording::typed_echo(value, check.in_secret || may_hold_secret);
            Problem::Type { expected, got }
        })
    }

    pub(super) fn count_within(&mut self, count: usize, bounds: &Bounds, unit: Unit) -> Option<()> {
        if bounds.contains_count(count) {
            return Some(());
        }
        let bounds = Box::new(*bounds);
        self.fault(|_| Problem::Range { bounds, unit, got: count.to_string() })
    }

    #[inline]
    pub(super) fn may_repair(&self) -> bool {
        !self.strict && !self.in_key
    }

    #[cold]
    pub(super) fn repair(&mut self, repair: Repair) {
        self.repairs += 1;
        if self.repairs <= MAX_NOTES {
            self.notes.push((String::new(), Note::Repair(repair)));
        }
    }

    pub(super) fn defaulted(&mut self, value: &Value) {
        let shown = if self.in_secret { wording::SECRET.into() } else { value.clone() };
        self.notes.push((String::new(), Note::Default(shown)));
    }

    #[inline]
    pub(super) fn leaf(&mut self, json: impl FnOnce() -> String) {
        if self.records {
            let (json, secret) = (json(), self.in_secret);
            self.notes.push((String::new(), Note::Leaf { json, secret }));
        }
    }

    /// A point in the notes, for [`Self::place`].
    #[inline]
    pub(super) fn mark(&self) -> usize {
        self.notes.len()
    }

    /// Says that the notes since `mark` are about what lies at `step`.
    #[inline]
    pub(super) fn place(&mut self, mark: usize, step: Step<'_>) {
        if self.notes.len() > mark {
            self.prefix(mark, &step);
        }
    }

    fn prefix(&mut self, mark: usize, step: &Step<'_>) {
        let index;
        let step = match step {
            Step::Name(name) => name,
            Step::Index(at) => {
                index = format!("[{at}]");
                index.as_str()
            }
        };
        for (path, _) in &mut self.notes[mark..] {
            if !path.is_empty() && !path.starts_with('[') {
                path.insert(0, '.');
            }
            path.insert_str(0, step);
        }
    }

    /// Like [`Self::place`], for a name that the caller made up.
    pub(super) fn place_at_key(&mut self, mark: usize, key: &str) {
        if self.notes.len() > mark {
            let key = wording::key_echo(key, self.in_secret);
            self.prefix(mark, &Step::Name(&key));
        }
    }

    #[inline]
    pub(crate) fn finish(self) -> Findings {
        match self.notes.is_empty() {
            true => Findings { secrets: self.secrets, ..Findings::default() },
            false => self.write_up(),
        }
    }

    fn write_up(mut self) -> Findings {
        self.notes[self.last_notes.start..].rotate_left(self.last_notes.len());
        let mut findings = Findings {
            more_faults: self.faults.saturating_sub(MAX_NOTES),
            more_repairs: self.repairs.saturating_sub(MAX_NOTES),
            secrets: self.secrets,
            ..Findings::default()
        };
        for (path, note) in self.notes {
            match note {
                Note::Fault { problem, of_key } => {
                    findings.faults.push(wording::fault(path, &problem, of_key));
                }
                Note::Repair(repair) => findings.repaired.push(wording::repair(&path, &repair)),
                Note::Default(value) => findings.defaults.push((path, value)),
                Note::Leaf { json, secret } => findings.leaves.push(Leaf { path, json, secret }),
            }
        }
        findings
    }
}

/// The one name that is `given` but for letter case and separators.
pub(super) fn respelt<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !"_- ".contains(*c)).flat_map(char::to_lowercase)
    }
    let mut matches = names.filter(|name| letters(name).eq(letters(given)));
    matches.next().filter(|_| matches.next().is_none())
}
