//! The ways to pass a check without meeting its rule to the letter.
//!
//! Each was written with failure-first's own tools in view, so the report counts the passes that
//! rest on them.

use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exemption {
    JsonSize,
    Recursion,
    HugeMaximum,
    RelayedLimit,
    TimeParameter,
    ZeroLeftOut,
}

impl Exemption {
    pub fn name(self) -> &'static str {
        match self {
            Self::JsonSize => "json-size",
            Self::Recursion => "recursion",
            Self::HugeMaximum => "huge-maximum",
            Self::RelayedLimit => "relayed-limit",
            Self::TimeParameter => "time-parameter",
            Self::ZeroLeftOut => "zero-left-out",
        }
    }

    /// What is let through.
    pub fn rule(self) -> &'static str {
        match self {
            Self::JsonSize => "A size as JSON stands for all that is inside a value",
            Self::Recursion => "A bare object inside another is taken for recursion",
            Self::HugeMaximum => "A maximum in words counts, even if it is 2^53 - 1 or more",
            Self::RelayedLimit => "A tool points at the size limits of the others",
            Self::TimeParameter => "The time limit is a parameter that has a maximum",
            Self::ZeroLeftOut => "The 0 or [] of an optional is accepted, and said to be left out",
        }
    }
}

impl Serialize for Exemption {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// What one check makes of one tool.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub problems: Vec<String>,
    /// One for each place that would be a problem without it.
    pub exemptions: Vec<Exemption>,
}

impl Outcome {
    pub fn problem(message: &str) -> Self {
        Self { problems: vec![message.to_owned()], exemptions: Vec::new() }
    }

    pub fn exempt(exemption: Exemption) -> Self {
        Self { problems: Vec::new(), exemptions: vec![exemption] }
    }

    /// Adds what was found in a value. If its size as JSON is bounded, that is excused as one.
    pub fn add(&mut self, inside: Self, has_json_size: bool) {
        if !has_json_size {
            self.problems.extend(inside.problems);
            self.exemptions.extend(inside.exemptions);
        } else if inside != Self::default() {
            self.exemptions.push(Exemption::JsonSize);
        }
    }
}
