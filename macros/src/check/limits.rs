//! `max_running`, `rate(..)` and `breaker(..)`: when a tool refuses further calls.

use proc_macro2::TokenStream;

use super::choice::Choice;
use super::count::count;
use super::duration::{Duration, MINUTE, Millis, SECOND, duration};
use super::key::Key;
use super::keys::Keys;
use crate::checklist::Checklist;

pub(super) const MAX_RUNNING: Key = Key::number("max_running", "4");
pub(super) const RATE: Key = Key::list("rate", r#"calls = 60, per = "1m""#);
pub(super) const BREAKER: Key = Key::list("breaker", r#"failures = 5, cooldown = "30s""#);

const BY: Key = Key::name("by", "caller");

const CALLS: Key = Key::number("calls", "60");
const PER: Key = Key::string("per", "1m");
const RATE_KEYS: &[Key] = &[CALLS, PER, BY];

const FAILURES: Key = Key::number("failures", "5");
const COOLDOWN: Key = Key::string("cooldown", "30s");
const HIDE: Key = Key::flag("hide");
const BREAKER_KEYS: &[Key] = &[FAILURES, COOLDOWN, HIDE, BY];

/// The limits on calls. Each count is a `usize` expression.
pub(crate) struct Limits {
    pub max_running: Option<TokenStream>,
    pub rate: Option<Rate>,
    pub breaker: Option<Breaker>,
}

pub(crate) struct Rate {
    pub calls: TokenStream,
    pub per: Duration,
    pub by: By,
}

pub(crate) struct Breaker {
    pub failures: TokenStream,
    pub cooldown: Duration,
    pub hide: bool,
    pub by: By,
}

/// Whose calls count together.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum By {
    Caller,
    #[default]
    All,
}

impl Choice for By {
    const ALL: &[Self] = &[Self::Caller, Self::All];

    fn word(self) -> &'static str {
        match self {
            Self::Caller => "caller",
            Self::All => "all",
        }
    }
}

pub(super) fn limits(tool_keys: &Keys, checklist: &mut Checklist) -> Limits {
    Limits {
        max_running: count(tool_keys, MAX_RUNNING, 1, checklist),
        rate: rate(tool_keys, checklist),
        breaker: breaker(tool_keys, checklist),
    }
}

fn rate(tool_keys: &Keys, checklist: &mut Checklist) -> Option<Rate> {
    let keys = tool_keys.nested(RATE, RATE_KEYS, checklist)?;
    keys.require(CALLS, "how many calls?", checklist);
    keys.require(PER, "in what period?", checklist);
    let calls = count(&keys, CALLS, 1, checklist);
    let per = duration(&keys, PER, Millis(MINUTE), checklist);
    let by = keys.chosen_value(BY, checklist).unwrap_or_default();
    Some(Rate { calls: calls?, per: per?, by })
}

fn breaker(tool_keys: &Keys, checklist: &mut Checklist) -> Option<Breaker> {
    let keys = tool_keys.nested(BREAKER, BREAKER_KEYS, checklist)?;
    keys.require(FAILURES, "how many in a row open it?", checklist);
    keys.require(COOLDOWN, "how long does it stay open?", checklist);
    let failures = count(&keys, FAILURES, 1, checklist);
    let cooldown = duration(&keys, COOLDOWN, Millis(30 * SECOND), checklist);
    let by = keys.chosen_value(BY, checklist).unwrap_or_default();
    if by == By::Caller {
        keys.forbid(HIDE, "one caller's failures must not change the tool list", checklist);
    }
    Some(Breaker { failures: failures?, cooldown: cooldown?, hide: keys.has(HIDE), by })
}
