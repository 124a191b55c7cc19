//! Figures that an operator sets in place of those that the tools declare.

mod apply;
mod duration;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Deserialize;

use self::duration::Period;
use super::By;

/// Changes the figures of a server's tools without a build. See [`Server::with_limits`](crate::Server::with_limits).
///
/// Read it from any serde format, or build it:
///
/// ```
/// use std::time::Duration;
/// use failure_first::{Limits, ToolLimits};
///
/// let read: Limits = serde_json::from_str(r#"{"tools": {"search": {"after": "5s", "max_bytes": 4000}}}"#)?;
/// let search = ToolLimits::new().after(Duration::from_secs(5)).max_bytes(4_000);
/// assert_eq!(read, Limits::new().tool("search", search));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Limits {
    pub(crate) max_running: Option<NonZeroUsize>,
    pub(crate) max_running_per_caller: Option<NonZeroUsize>,
    pub(crate) tools: BTreeMap<String, ToolLimits>,
}

/// The figures of one tool in [`Limits`]. Each is named for its key in the attribute, and what is
/// not set stays as the tool declares it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct ToolLimits {
    after: Option<Period>,
    max_run: Option<Period>,
    max_bytes: Option<usize>,
    max_items: Option<usize>,
    default_items: Option<usize>,
    max_running: Option<usize>,
    rate: Option<RateKeys>,
    breaker: Option<BreakerKeys>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with calls, per and by")]
struct RateKeys {
    calls: Option<usize>,
    per: Option<Period>,
    by: Option<By>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with failures, cooldown, hide and by")]
struct BreakerKeys {
    failures: Option<usize>,
    cooldown: Option<Period>,
    hide: Option<bool>,
    by: Option<By>,
}

impl Limits {
    /// Limits that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets figures of the tool that is listed as `name`, with any prefix.
    pub fn tool(mut self, name: impl Into<String>, limits: ToolLimits) -> Self {
        let earlier = self.tools.entry(name.into()).or_default();
        *earlier = limits.or(*earlier);
        self
    }
}

impl ToolLimits {
    /// Limits that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long the caller waits, under `timeout(cancel)` or `timeout(continue)`.
    pub fn after(self, after: Duration) -> Self {
        Self { after: Some(Period(after)), ..self }
    }

    /// How long the work may go on, under `timeout(continue)` or `timeout(async)`.
    pub fn max_run(self, max_run: Duration) -> Self {
        Self { max_run: Some(Period(max_run)), ..self }
    }

    /// How large a reply may be.
    pub fn max_bytes(self, bytes: usize) -> Self {
        Self { max_bytes: Some(bytes), ..self }
    }

    /// How many items of a list or a batch a reply may have.
    pub fn max_items(self, items: usize) -> Self {
        Self { max_items: Some(items), ..self }
    }

    /// How many items of a list a reply has, unless the call asks for another number.
    pub fn default_items(self, items: usize) -> Self {
        Self { default_items: Some(items), ..self }
    }

    /// How many calls may run at once.
    pub fn max_running(self, calls: usize) -> Self {
        Self { max_running: Some(calls), ..self }
    }

    /// How many calls may start in a sliding period. A rate that is declared `by = caller` stays so.
    pub fn rate(self, calls: usize, per: Duration) -> Self {
        let rate = RateKeys { calls: Some(calls), per: Some(Period(per)), by: None };
        Self { rate: Some(rate), ..self }
    }

    /// Like [`rate`](Self::rate), for each caller.
    pub fn rate_by_caller(self, calls: usize, per: Duration) -> Self {
        let mut limits = self.rate(calls, per);
        limits.rate.get_or_insert_default().by = Some(By::Caller);
        limits
    }

    /// How many failures in a row pause the tool, and for how long. Its `hide` and `by` stay as declared.
    pub fn breaker(self, failures: usize, cooldown: Duration) -> Self {
        let breaker = BreakerKeys {
            failures: Some(failures),
            cooldown: Some(Period(cooldown)),
            ..BreakerKeys::default()
        };
        Self { breaker: Some(breaker), ..self }
    }

    /// Like [`breaker`](Self::breaker), for each caller. It never hides the tool.
    pub fn breaker_by_caller(self, failures: usize, cooldown: Duration) -> Self {
        let mut limits = self.breaker(failures, cooldown);
        let breaker = limits.breaker.get_or_insert_default();
        breaker.by = Some(By::Caller);
        breaker.hide = Some(false);
        limits
    }

    /// Each key of these limits, or else that of the `earlier` ones.
    pub(crate) fn or(self, earlier: Self) -> Self {
        Self {
            after: self.after.or(earlier.after),
            max_run: self.max_run.or(earlier.max_run),
            max_bytes: self.max_bytes.or(earlier.max_bytes),
            max_items: self.max_items.or(earlier.max_items),
            default_items: self.default_items.or(earlier.default_items),
            max_running: self.max_running.or(earlier.max_running),
            rate: earlier.rate.into_iter().chain(self.rate).reduce(RateKeys::changed_by),
            breaker: earlier
                .breaker
                .into_iter()
                .chain(self.breaker)
                .reduce(BreakerKeys::changed_by),
        }
    }
}

impl RateKeys {
    fn changed_by(self, later: Self) -> Self {
        Self {
            calls: later.calls.or(self.calls),
            per: later.per.or(self.per),
            by: later.by.or(self.by),
        }
    }
}

impl BreakerKeys {
    fn changed_by(self, later: Self) -> Self {
        Self {
            failures: later.failures.or(self.failures),
            cooldown: later.cooldown.or(self.cooldown),
            hide: later.hide.or(self.hide),
            by: later.by.or(self.by),
        }
    }
}
