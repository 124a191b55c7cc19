//! `timeout(..)`: what happens when a tool runs long.

use quote::quote;

use super::choice::Choice;
use super::duration::{Duration, MINUTE, Millis, SECOND, duration, likely_duration};
use super::key::Key;
use super::keys::Keys;
use super::signature::Signature;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Entry, Location};

pub(super) const TIMEOUT: Key = Key::list("timeout", r#"continue, after = "10s", max_run = "10m""#);

const CANCEL: Key = Key::flag("cancel");
const CONTINUE: Key = Key::flag("continue");
const ASYNC: Key = Key::flag("async");
const AFTER: Key = Key::string("after", "10s");
const MAX_RUN: Key = Key::string("max_run", "10m");
const TIMEOUT_KEYS: &[Key] = &[CANCEL, CONTINUE, ASYNC, AFTER, MAX_RUN];

const USUAL_AFTER: Millis = Millis(10 * SECOND);
const USUAL_MAX_RUN: Millis = Millis(10 * MINUTE);

pub(crate) enum Timeout {
    Cancel { after: Duration },
    Continue { after: Duration, max_run: Duration },
    Async { max_run: Duration },
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Cancel,
    Continue,
    Async,
}

impl Choice for Mode {
    const ALL: &[Self] = &[Self::Cancel, Self::Continue, Self::Async];

    fn word(self) -> &'static str {
        match self {
            Self::Cancel => CANCEL.name,
            Self::Continue => CONTINUE.name,
            Self::Async => ASYNC.name,
        }
    }
}

/// What one `timeout(..)` says, be it a tool's or a toolbox's. It may be only a part.
#[derive(Clone, Default)]
pub(super) struct TimeoutKeys {
    mode: Option<Mode>,
    after: Option<Duration>,
    max_run: Option<Duration>,
}

impl TimeoutKeys {
    /// Reads the key of a toolbox. It must be whole if some tool has none of its own.
    pub(super) fn of_block(
        block_keys: &Keys,
        must_be_whole: bool,
        checklist: &mut Checklist,
    ) -> Option<Self> {
        block_keys.entry(TIMEOUT)?;
        let Some(keys) = block_keys.nested(TIMEOUT, TIMEOUT_KEYS, checklist) else {
            return Some(Self::placeholder());
        };
        let mut written = Self::read(&keys, &Self::default(), checklist);
        if must_be_whole {
            written.complete(&keys, true, checklist);
        }
        if written.mode == Some(Mode::Continue) {
            written.check_order(&keys, checklist);
        }
        Some(written)
    }

    /// What stands for a key that is missing or wrong. No check has anything against it.
    fn placeholder() -> Self {
        Self {
            mode: Some(Mode::Continue),
            after: Some(Duration::Literal(Millis::MIN)),
            max_run: Some(Duration::Literal(Millis::MAX)),
        }
    }

    /// Reads `keys`, and takes what they leave out from `inherited`.
    fn read(keys: &Keys, inherited: &Self, checklist: &mut Checklist) -> Self {
        let mut merged = inherited.clone();
        merged.mode = keys.chosen_flag(checklist).or(inherited.mode);
        if keys.has(AFTER) {
            let suggestion = suggest_after(keys, inherited);
            let after = duration(keys, AFTER, suggestion, checklist);
            merged.after = after.or(Some(Duration::Literal(suggestion)));
        }
        if keys.has(MAX_RUN) {
            let suggestion = merged.suggest_max_run();
            let max_run = duration(keys, MAX_RUN, suggestion, checklist);
            merged.max_run = max_run.or(Some(Duration::Literal(suggestion)));
        }
        merged
    }

    /// Reports at `keys` what is still missing, and fills in what the `help:` lines suggest.
    fn complete(&mut self, keys: &Keys, is_async_fn: bool, checklist: &mut Checklist) {
        if self.mode.is_none() {
            self.mode = Some(self.suggest_mode(keys, is_async_fn, checklist));
        }
        if self.mode != Some(Mode::Async) && self.after.is_none() {
            let after = suggest_after(keys, self);
            let usage = format!("{AFTER} = \"{after}\"");
            keys.require_as(AFTER, &usage, "how long may the caller wait?", checklist);
            self.after = Some(Duration::Literal(after));
        }
        if self.mode != Some(Mode::Cancel) && self.max_run.is_none() {
            let usage = self.max_run_usage();
            keys.require_as(MAX_RUN, &usage, "how long may the work go on?", checklist);
            self.max_run = Some(Duration::Literal(self.suggest_max_run()));
        }
    }

    /// Reports that no mode was written, and suggests the one that suits the durations.
    fn suggest_mode(&self, keys: &Keys, is_async_fn: bool, checklist: &mut Checklist) -> Mode {
        let mode = if self.max_run.is_some() && self.after.is_none() {
            Mode::Async
        } else if is_async_fn && self.max_run.is_none() {
            Mode::Cancel
        } else {
            Mode::Continue
        };
        let word = mode.word();
        checklist.error(
            keys.location,
            format!(
                "`timeout` does not say what becomes of the work\n\
                 help: add `{word}` inside the parentheses\n\
                 note: cancel stops it, continue lets it go on as a task, async starts it as a task"
            ),
        );
        mode
    }

    /// A value for `max_run` that is well past `after`.
    fn suggest_max_run(&self) -> Millis {
        let after = self.after.as_ref().and_then(Duration::as_literal);
        let Millis(after) = after.unwrap_or(USUAL_AFTER);
        Millis(after * 10).clamp(USUAL_MAX_RUN, Millis::MAX)
    }

    fn max_run_usage(&self) -> String {
        format!("{MAX_RUN} = \"{}\"", self.suggest_max_run())
    }

    /// Checks that `max_run` is longer than `after`. The help changes `keys`.
    fn check_order(&self, keys: &Keys, checklist: &mut Checklist) {
        let (Some(after), Some(max_run)) = (&self.after, &self.max_run) else { return };
        if let (Some(after), Some(max_run)) = (after.as_literal(), max_run.as_literal())
            && after < max_run
        {
            return;
        }
        let written = keys.entry(MAX_RUN);
        let is_written = written.is_some();
        let location = written.map_or(keys.location, Entry::location);
        let call = quote!(check_max_run(#after, #max_run, #is_written));
        checklist.assert_deferrable(Assertion::new(location, call));
    }

    fn into_timeout(self) -> Timeout {
        let after = self.after.unwrap_or(Duration::Literal(USUAL_AFTER));
        let max_run = self.max_run.unwrap_or(Duration::Literal(USUAL_MAX_RUN));
        match self.mode {
            Some(Mode::Cancel) | None => Timeout::Cancel { after },
            Some(Mode::Continue) => Timeout::Continue { after, max_run },
            Some(Mode::Async) => Timeout::Async { max_run },
        }
    }
}

/// Reads a tool's `timeout(..)`, and takes what that leaves out from its toolbox's.
pub(super) fn timeout(
    tool_keys: &Keys,
    inherited: Option<&TimeoutKeys>,
    signature: &Signature,
    checklist: &mut Checklist,
) -> Timeout {
    let Some(keys) = tool_keys.nested(TIMEOUT, TIMEOUT_KEYS, checklist) else {
        let Some(inherited) = inherited.filter(|_| !tool_keys.has(TIMEOUT)) else {
            return TimeoutKeys::placeholder().into_timeout();
        };
        if inherited.mode == Some(Mode::Cancel) && !signature.is_async {
            let alternative = alternative_to_cancel(inherited, inherited);
            let help = format!("add `{TIMEOUT}({alternative})` to the attribute");
            assert_stoppable(Location::of(&signature.function), &help, checklist);
        }
        return inherited.clone().into_timeout();
    };
    let inherited = inherited.cloned().unwrap_or_default();
    merge(&keys, &inherited, signature.is_async, checklist).into_timeout()
}

/// Checks a tool's own `keys` together with those that it inherits.
fn merge(
    keys: &Keys,
    inherited: &TimeoutKeys,
    is_async_fn: bool,
    checklist: &mut Checklist,
) -> TimeoutKeys {
    let mut merged = TimeoutKeys::read(keys, inherited, checklist);
    merged.complete(keys, is_async_fn, checklist);
    if merged.mode == Some(Mode::Async) {
        keys.forbid(AFTER, "an `async` tool replies at once", checklist);
    }
    if merged.mode == Some(Mode::Cancel) {
        keys.forbid(MAX_RUN, "`cancel` stops the work at `after`", checklist);
    }
    if merged.mode == Some(Mode::Cancel) && !is_async_fn {
        let alternative = alternative_to_cancel(&merged, inherited);
        if let Some(cancel) = keys.entry(CANCEL) {
            assert_stoppable(cancel.location(), &format!("write `{alternative}`"), checklist);
        } else {
            let help = format!("add `{alternative}` inside the parentheses");
            assert_stoppable(keys.location, &help, checklist);
        }
    }
    let block_has_checked_order =
        inherited.mode == Some(Mode::Continue) && !keys.has(AFTER) && !keys.has(MAX_RUN);
    if merged.mode == Some(Mode::Continue) && !block_has_checked_order {
        merged.check_order(keys, checklist);
    }
    merged
}

/// The entries that make a tool `continue`.
fn alternative_to_cancel(merged: &TimeoutKeys, inherited: &TimeoutKeys) -> String {
    if inherited.max_run.is_some() {
        CONTINUE.to_string()
    } else {
        format!("{CONTINUE}, {}", merged.max_run_usage())
    }
}

fn assert_stoppable(location: Location, help: &str, checklist: &mut Checklist) {
    let call = quote!(check_stoppable(&__CONTRACT, #help));
    checklist.assert_deferrable(Assertion::new(location, call));
}

/// A value for `after` that is well before the `max_run` in `keys`, or else the inherited one.
fn suggest_after(keys: &Keys, inherited: &TimeoutKeys) -> Millis {
    let max_run = match keys.expr(MAX_RUN) {
        Some(written) => likely_duration(written.value),
        None => inherited.max_run.as_ref().and_then(Duration::as_literal),
    };
    match max_run {
        Some(Millis(max_run)) => Millis(max_run / 2).clamp(Millis::MIN, USUAL_AFTER),
        None => USUAL_AFTER,
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    use super::*;

    fn help_lines(entries: TokenStream) -> Vec<String> {
        let mut checklist = Checklist::default();
        let keys = Keys::parse(entries, TIMEOUT_KEYS, &mut checklist);
        merge(&keys, &TimeoutKeys::default(), true, &mut checklist);
        checklist.help_lines()
    }

    #[test]
    fn a_complete_timeout_has_no_error() {
        assert_eq!(help_lines(quote!(continue, after = "2s", max_run = "1m")), [""; 0]);
    }

    #[test]
    fn a_suggested_duration_agrees_with_the_one_that_is_written() {
        assert_eq!(
            help_lines(quote!(continue, max_run = "4s")),
            [r#"add `after = "2s"` inside the parentheses"#],
        );
        assert_eq!(
            help_lines(quote!(continue, after = "1h")),
            [r#"add `max_run = "10h"` inside the parentheses"#],
        );
    }

    #[test]
    fn a_suggested_mode_agrees_with_the_durations() {
        assert_eq!(help_lines(quote!(after = "1s")), ["add `cancel` inside the parentheses"]);
        assert_eq!(help_lines(quote!(max_run = "1m")), ["add `async` inside the parentheses"]);
        assert_eq!(
            help_lines(quote!(after = "1s", max_run = "1m")),
            ["add `continue` inside the parentheses"],
        );
    }
}
