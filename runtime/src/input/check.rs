//! The state of one check of arguments, and what it finds.
//!
//! Each finding is noted with an empty path. As the check leaves a field or an item, it puts that
//! step in front of the paths of the notes made inside it. So clean arguments build no paths.

use serde_json::Value;

use super::note::{Found, Note, Problem, Repair};
use super::room::{NOTE_BYTES, Room, TEXT_COPIES};
use super::size::SizeLimits;
use super::weight::VALUE_BYTES;
use super::{CheckedValue, echo, wording};
use crate::contract::text::SECRET;
use crate::contract::wording::Unit;
use crate::contract::{Bounds, Failure, Field};

/// Faults, and likewise repairs, past this many are only counted.
const MAX_NOTES: usize = 20;

/// Defaults past this many are only counted. A reply lists those that fit a fifth of it.
const MAX_DEFAULTS: usize = 2_000;

/// How many copies of a secret are made, in finding the ways that it may be spelt.
const SECRET_COPIES: usize = 9;

/// What a server asks of the arguments of every tool.
#[derive(Clone)]
pub(crate) struct Rules {
    pub size: SizeLimits,
    /// Keys that a client adds by itself.
    pub ignored_keys: Vec<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            size: SizeLimits::default(),
            ignored_keys: vec!["toolCallId".into(), "wait_for_previous".into()],
        }
    }
}

/// How the arguments of one call are checked.
#[derive(Clone, Copy, Default)]
pub(super) struct Mode {
    /// Whether slips are refused, and not repaired.
    pub is_strict: bool,
    /// Whether the tool changes nothing.
    pub is_read_only: bool,
    /// Whether to note every value, so that the call can be shown or recognised again.
    pub keeps_values: bool,
    /// Whether the tool has a secret anywhere, which malformed JSON text could hold.
    pub has_secrets: bool,
}

pub struct Check<'a> {
    pub(super) rules: &'a Rules,
    pub(super) mode: Mode,
    /// Whether the value at hand is, or is inside, a `secret` field.
    pub(super) in_secret: bool,
    /// Whether the value at hand is the key of a map's entry.
    pub(super) in_key: bool,
    /// How many lists and objects the value at hand is inside.
    pub(super) depth: usize,
    /// How many newtypes it is inside.
    pub(super) newtypes: usize,
    /// Inside an untagged enum, how much more may be read in trying variants.
    pub(super) bytes_to_try: Option<usize>,
    /// The depth of the value that an untagged enum is trying. A variant may take it as it is,
    /// so reading it as a list of one would be a guess.
    pub(super) untagged_depth: Option<usize>,
    pub(super) secrets: Vec<String>,
    /// What was sent for the fields of every object that is open, innermost last.
    pub(super) sent: Vec<Option<Value>>,
    pub(super) notes: Vec<(String, Note)>,
    /// Notes that were made early, and belong at the end.
    pub(super) last_notes: std::ops::Range<usize>,
    pub(super) faults: usize,
    pub(super) repairs: usize,
    defaults: usize,
    pub(super) room: Room,
    pub(super) is_out_of_room: bool,
}

/// One part of a path.
pub(super) enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

/// What a check found in arguments that have no fault.
#[derive(Default)]
pub(crate) struct Findings {
    /// A sentence for each repair.
    pub repairs: Vec<String>,
    pub unlisted_repairs: usize,
    /// The path of the value that each of those is about.
    pub repaired_paths: Vec<String>,
    /// Whether a key may have been sent under another name or in another place than its own.
    pub has_moved_keys: bool,
    /// The path and the value of each default that was applied.
    pub defaults: Vec<(String, Value)>,
    pub unlisted_defaults: usize,
    /// The values of the `secret` fields.
    pub secrets: Vec<String>,
    /// Empty unless the check was asked to keep them.
    pub values: Vec<CheckedValue>,
}

impl<'a> Check<'a> {
    #[inline]
    pub(super) fn new(rules: &'a Rules, mode: Mode) -> Self {
        Self {
            rules,
            mode,
            in_secret: false,
            in_key: false,
            depth: 0,
            newtypes: 0,
            bytes_to_try: None,
            untagged_depth: None,
            secrets: Vec::new(),
            sent: Vec::with_capacity(16),
            notes: Vec::new(),
            last_notes: 0..0,
            faults: 0,
            repairs: 0,
            defaults: 0,
            room: Room::within(rules.size),
            is_out_of_room: false,
        }
    }

    /// Notes a fault. It returns `None`, for a decoder to return.
    #[cold]
    pub(super) fn fault<T>(&mut self, problem: impl FnOnce(&Self) -> Problem) -> Option<T> {
        self.faults += 1;
        if self.faults <= MAX_NOTES {
            self.note(Note::Fault(self.found(problem(self))));
        }
        None
    }

    fn found(&self, problem: Problem) -> Box<Found> {
        Box::new(Found { problem, of_key: self.in_key, is_optional: false })
    }

    pub(super) fn mismatch<T>(&mut self, expected: &'static str, value: &Value) -> Option<T> {
        self.fault(|check| {
            let may_hold_secret = check.mode.has_secrets && matches!(expected, "object" | "array");
            let got = echo::typed_echo(value, check.in_secret || may_hold_secret);
            let is_one = |item| echo::type_name(item) == expected.replace("integer", "number");
            let is_several =
                value.as_array().is_some_and(|items| items.len() > 1 && items.iter().all(is_one));
            Problem::Type { expected, got, is_several }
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
        !self.mode.is_strict && !self.in_key
    }

    #[cold]
    pub(super) fn repair(&mut self, repair: Repair) {
        self.repairs += 1;
        if self.repairs <= MAX_NOTES {
            self.note(Note::Repair(repair));
        }
    }

    pub(super) fn respelt(&mut self, meant: &str) {
        self.repair(Repair::Respelt(if self.in_secret { SECRET } else { meant }.to_owned()));
    }

    #[cold]
    pub(super) fn zero_left_out(&mut self, problem: Problem) {
        self.repairs += 1;
        if self.repairs <= MAX_NOTES {
            self.note(Note::Zero(self.found(problem)));
        }
    }

    /// Takes over what another check has found, as far as there is room to list it.
    pub(super) fn absorb(&mut self, other: Self) {
        let mut faults = self.faults;
        let mut repairs = self.repairs;
        let mut defaults = self.defaults;
        let mut notes = other.notes;
        notes.retain(|(_, note)| {
            let (count, max) = match note {
                Note::Fault(_) => (&mut faults, MAX_NOTES),
                Note::Repair(_) | Note::Zero(_) => (&mut repairs, MAX_NOTES),
                Note::Default(_) => (&mut defaults, MAX_DEFAULTS),
                Note::Value { .. } => return true,
            };
            *count += 1;
            *count <= max
        });
        self.notes.append(&mut notes);
        self.faults += other.faults;
        self.repairs += other.repairs;
        self.defaults += other.defaults;
        self.secrets.extend(other.secrets);
    }

    pub(super) fn defaulted(&mut self, value: &Value) {
        self.defaults += 1;
        if self.defaults <= MAX_DEFAULTS {
            let shown = if self.in_secret { SECRET.into() } else { value.clone() };
            self.note(Note::Default(shown));
        }
    }

    pub(super) fn keep_secret(&mut self, secret: String) {
        let escaped: usize = secret.escape_debug().map(char::len_utf8).sum();
        if self.reserve(SECRET_COPIES * (VALUE_BYTES + escaped)).is_some() {
            self.secrets.push(secret);
        }
    }

    /// Notes a plain value that was accepted, if the values are being kept.
    #[inline]
    pub(super) fn keep_value(&mut self, json: impl FnOnce() -> String) {
        if self.mode.keeps_values && !self.is_out_of_room {
            self.note_value(json());
        }
    }

    fn note_value(&mut self, mut json: String) {
        if self.reserve(NOTE_BYTES + TEXT_COPIES * json.len()).is_some() {
            json.shrink_to_fit();
            self.note(Note::Value { json, is_secret: self.in_secret });
        }
    }

    fn note(&mut self, note: Note) {
        self.notes.push((String::new(), note));
    }

    /// A point in the notes, for [`Self::place`].
    #[inline]
    pub(super) fn mark(&self) -> usize {
        self.notes.len()
    }

    /// Says of the faults since `mark` that are with `field` itself whether it may be left out.
    pub(super) fn note_optional(&mut self, mark: usize, field: &Field) {
        for (path, note) in &mut self.notes[mark..] {
            if let Note::Fault(found) | Note::Zero(found) = note
                && path.is_empty()
            {
                found.is_optional = !field.is_required();
            }
        }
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
        let added = (self.notes.len() - mark).saturating_mul(step.len() + 1);
        if self.reserve(added.saturating_mul(TEXT_COPIES)).is_none() {
            return;
        }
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
            let key = echo::key_echo(key, self.in_secret);
            self.prefix(mark, &Step::Name(&key));
        }
    }

    /// The findings or, if there was a fault, a failure with all of the faults.
    #[inline]
    pub(super) fn finish(self) -> Result<Findings, Failure> {
        if self.is_out_of_room {
            return Err(wording::of_arguments(Problem::TooCostly(self.rules.size.values)));
        }
        if self.notes.is_empty() {
            return Ok(Findings { secrets: self.secrets, ..Findings::default() });
        }
        self.sort_notes()
    }

    fn sort_notes(mut self) -> Result<Findings, Failure> {
        self.notes[self.last_notes.start..].rotate_left(self.last_notes.len());
        let mut faults = Vec::new();
        let mut fault_count = self.faults;
        let mut findings = Findings {
            unlisted_repairs: self.repairs.saturating_sub(MAX_NOTES),
            has_moved_keys: self.repairs > MAX_NOTES,
            unlisted_defaults: self.defaults.saturating_sub(MAX_DEFAULTS),
            secrets: self.secrets,
            ..Findings::default()
        };
        // Collected, so that the values can take over the memory of the notes.
        let values = self.notes.into_iter().filter_map(|(path, note)| {
            match note {
                Note::Zero(_) if self.faults == 0 => {
                    findings.repairs.push(wording::repair(&path, &Repair::ZeroLeftOut));
                    findings.repaired_paths.push(path);
                }
                Note::Zero(found) => {
                    fault_count += 1;
                    faults.push(wording::fault(&path, &found, self.mode));
                }
                Note::Fault(found) => faults.push(wording::fault(&path, &found, self.mode)),
                Note::Repair(repair) => {
                    findings.has_moved_keys |=
                        matches!(repair, Repair::Renamed(_) | Repair::Unwrapped);
                    findings.repairs.push(wording::repair(&path, &repair));
                    findings.repaired_paths.push(repair.path_after(path));
                }
                Note::Default(value) => findings.defaults.push((path, value)),
                // A flattened value has no path, and shows in its members.
                Note::Value { .. } if path.is_empty() => {}
                Note::Value { json, is_secret } => {
                    return Some(CheckedValue { path, json, is_secret });
                }
            }
            None
        });
        findings.values = values.collect();
        faults.truncate(MAX_NOTES);
        match Failure::of_faults(faults, fault_count.saturating_sub(MAX_NOTES)) {
            Some(failure) => Err(failure),
            None => Ok(findings),
        }
    }
}
