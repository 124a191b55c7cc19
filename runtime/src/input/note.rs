//! What a check notes about one value: a fault, a repair, a default, or the value itself.

use serde_json::Value;

use crate::contract::text::SECRET;
use crate::contract::wording::Unit;
use crate::contract::{Bounds, Field, OpaqueKind, Variant};

/// There may be one for every value, so the rare kinds are boxed.
pub(super) enum Note {
    Fault(Box<Found>),
    Repair(Repair),
    /// A zero that was read as left out. In a call that fails anyway, it is one more fault.
    Zero(Box<Found>),
    Default(Value),
    Value {
        json: String,
        is_secret: bool,
    },
}

/// A problem, and what its wording needs to know of the place.
pub(super) struct Found {
    pub problem: Problem,
    /// Whether it is with the key of a map's entry, and not its value.
    pub of_key: bool,
    /// Whether it is with a field that may be left out.
    pub is_optional: bool,
}

/// What is wrong with a value. Each `got` has been through [`echo`](super::echo), so it is safe to show.
pub(super) enum Problem {
    Missing(Box<Field>),
    /// The request lacks what a parameter is taken from.
    NotSupplied,
    /// `is_several` is set for a list of values where one is taken.
    Type {
        expected: &'static str,
        got: String,
        is_several: bool,
    },
    Range {
        bounds: Box<Bounds>,
        unit: Unit,
        got: String,
    },
    Unknown {
        nearest: Option<&'static str>,
        known: Vec<&'static str>,
    },
    Twice(&'static str),
    Choice {
        allowed: Vec<&'static str>,
        got: String,
    },
    Pattern {
        pattern: &'static str,
        got: String,
    },
    MissingTag(Vec<&'static str>),
    Forms {
        variants: &'static [Variant],
        got: String,
    },
    Untagged {
        variants: &'static [Variant],
        got: String,
    },
    TooManyReadings,
    Repeated,
    Inexact,
    /// serde has refused it.
    Refused {
        kind: OpaqueKind,
        got: String,
        reason: String,
    },
    /// It is past a `max_bytes` that no valid value reaches.
    TooLongFor {
        kind: OpaqueKind,
        got: String,
    },
    BadCursor,
    TooLarge(usize),
    TooWide(usize),
    /// The check ran out of [room](super::room), which follows from this limit on values.
    TooCostly(usize),
    TooDeep(usize),
}

/// A slip that had exactly one lossless reading.
pub(super) enum Repair {
    /// Text was read as a value of this JSON type.
    Unquoted(&'static str),
    LeftOut,
    ZeroLeftOut,
    /// One value was read as a list of it.
    Listed,
    /// An integer was read as its digits.
    Quoted,
    Respelt(String),
    Renamed(&'static str),
    Unwrapped,
}

impl Repair {
    /// Where the value that was sent at `path` is, now that it has been repaired.
    pub(super) fn path_after(&self, path: String) -> String {
        match self {
            // Inside a secret, the path does not show where the key starts.
            Self::Renamed(name) if !path.ends_with(SECRET) => match path.rsplit_once('.') {
                Some((object, _)) => format!("{object}.{name}"),
                None => (*name).to_owned(),
            },
            _ => path,
        }
    }
}
