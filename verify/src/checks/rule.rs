//! The ways in which a tool can break its contract, and what its author should do about each.

use crate::report::Class;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    NotRefused,
    UnreachableBound,
    UnknownField,
    SecretShown,
    SecretLogged,
    Internal,
    DoesNotStop,
    LeavesWork,
    WrongStopReply,
    TooLarge,
    OverMaxBytes,
    InvalidOutput,
    OffSchema,
    WrongPages,
    DroppedInput,
    Unaccounted,
    NoAccountAtStop,
}

/// A rule that a trial has broken.
pub(super) struct Fault {
    pub rule: Rule,
    pub cause: String,
}

impl Rule {
    const ALL: [Self; 17] = [
        Self::NotRefused,
        Self::UnreachableBound,
        Self::UnknownField,
        Self::SecretShown,
        Self::SecretLogged,
        Self::Internal,
        Self::DoesNotStop,
        Self::LeavesWork,
        Self::WrongStopReply,
        Self::TooLarge,
        Self::OverMaxBytes,
        Self::InvalidOutput,
        Self::OffSchema,
        Self::WrongPages,
        Self::DroppedInput,
        Self::Unaccounted,
        Self::NoAccountAtStop,
    ];

    /// An `Err` lists the names that there are.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let rule = Self::ALL.into_iter().find(|rule| rule.name() == name);
        rule.ok_or_else(|| Self::ALL.map(Self::name).join(", "))
    }

    pub(super) fn broken(self, cause: impl Into<String>) -> Option<Fault> {
        Some(Fault { rule: self, cause: cause.into() })
    }

    pub(super) fn class(self) -> Class {
        match self {
            Self::NotRefused
            | Self::UnreachableBound
            | Self::UnknownField
            | Self::SecretShown
            | Self::SecretLogged => Class::Arguments,
            Self::Internal => Class::Execution,
            Self::DoesNotStop | Self::LeavesWork | Self::WrongStopReply => Class::Timeout,
            Self::TooLarge
            | Self::OverMaxBytes
            | Self::InvalidOutput
            | Self::OffSchema
            | Self::WrongPages => Class::Truncation,
            Self::DroppedInput | Self::Unaccounted | Self::NoAccountAtStop => Class::Partial,
        }
    }

    /// Whether a busy machine could make a sound tool seem to break it.
    pub(super) fn depends_on_time(self) -> bool {
        self.class() == Class::Timeout || self == Self::NoAccountAtStop
    }

    /// Its name in the evidence.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::NotRefused => "not_refused",
            Self::UnreachableBound => "unreachable_bound",
            Self::UnknownField => "unknown_field",
            Self::SecretShown => "secret_shown",
            Self::SecretLogged => "secret_logged",
            Self::Internal => "internal_error",
            Self::DoesNotStop => "does_not_stop",
            Self::LeavesWork => "leaves_work",
            Self::WrongStopReply => "wrong_stop_reply",
            Self::TooLarge => "too_large",
            Self::OverMaxBytes => "over_max_bytes",
            Self::InvalidOutput => "invalid_output",
            Self::OffSchema => "breaks_output_schema",
            Self::WrongPages => "wrong_pages",
            Self::DroppedInput => "dropped_input",
            Self::Unaccounted => "unaccounted_item",
            Self::NoAccountAtStop => "no_account_at_stop",
        }
    }

    pub(super) fn fix(self) -> &'static str {
        match self {
            Self::NotRefused => {
                "Make the type's own decoding return an error for this value, and never panic."
            }
            Self::UnreachableBound => {
                "Lower the bound, or raise the server's limit with `with_max_argument_bytes` or \
                 `with_max_argument_values`."
            }
            Self::UnknownField => "Give `Failure::invalid` the name that the model sends.",
            Self::SecretShown => "Keep the value, and all that is made from it, out of the reply.",
            Self::SecretLogged => {
                "Keep it out of events and spans: `#[instrument]` needs a `skip`."
            }
            Self::Internal => {
                "Handle this input, exclude it with bounds, or give its error a class and a remedy."
            }
            Self::DoesNotStop => {
                "Do not block in an async body. In code that blocks, call \
                 `context.check_cancelled()?` between short steps."
            }
            Self::LeavesWork => {
                "Start it with `context.spawn` or `context.spawn_blocking`, so that it counts as \
                 the call's work. If it is meant to go on, `allow` this rule."
            }
            Self::WrongStopReply => {
                "Pass a stop on with `?`, and do not panic where the body is dropped."
            }
            Self::TooLarge => {
                "Return a list or a `Text`, which can be cut; or add `store`, raise `max_bytes`, or \
                 tighten the bounds."
            }
            Self::OverMaxBytes => "Report it to failure-first, which should have cut the reply.",
            Self::InvalidOutput => {
                "Fail with a class where the result would be NaN, infinite, or no real media."
            }
            Self::OffSchema => {
                "Make the schema say what is written: beside `serialize_with`, \
                 add `#[schemars(with = \"..\")]`."
            }
            Self::WrongPages => {
                "Filter and sort first, and then start at `window.cursor()` or `window.offset()`, \
                 which for text is in bytes. If a page may be short, give a true total or a next \
                 token. With no fixed order, declare `paging = none`."
            }
            Self::DroppedInput => {
                "Make the `Batch` from every input, and record a failure for one that is passed over."
            }
            Self::Unaccounted => {
                "Record an outcome for each item, and a failure for one that is passed over."
            }
            Self::NoAccountAtStop => {
                "Make the `Batch` before the work on its items begins, as `Batch::run` does."
            }
        }
    }
}
