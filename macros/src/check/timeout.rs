//! `timeout(..)`: what happens when a tool runs long.

use quote::quote;

use super::choice::Choice;
use super::duration::{MINUTE, Millis, SECOND, duration, likely_duration};
use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};

pub(super) const TIMEOUT: Key = Key::list("timeout", r#"continue, after = "10s", max_run = "10m""#);

const CANCEL: Key = Key::flag("cancel");
const CONTINUE: Key = Key::flag("continue");
const ASYNC: Key = Key::flag("async");
const AFTER: Key = Key::string("after", "10s");
const MAX_RUN: Key = Key::string("max_run", "10m");
const TIMEOUT_KEYS: &[Key] = &[CANCEL, CONTINUE, ASYNC, AFTER, MAX_RUN];

const USUAL_AFTER: Millis = Millis(10 * SECOND);
const USUAL_MAX_RUN: Millis = Millis(10 * MINUTE);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timeout {
    Cancel { after: Millis },
    Continue { after: Millis, max_run: Millis },
    Async { max_run: Millis },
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

pub(super) fn timeout(tool_keys: &Keys, is_async_fn: bool, checklist: &mut Checklist) -> Timeout {
    let Some(keys) = tool_keys.nested(TIMEOUT, TIMEOUT_KEYS, checklist) else {
        return Timeout::Cancel { after: USUAL_AFTER };
    };
    let suggested_after = suggest_after(&keys);
    let after = duration(&keys, AFTER, suggested_after, checklist).unwrap_or(suggested_after);
    let suggested_max_run = suggest_max_run(after);
    let max_run =
        duration(&keys, MAX_RUN, suggested_max_run, checklist).unwrap_or(suggested_max_run);
    let after_usage = format!("{AFTER} = \"{after}\"");
    let max_run_usage = format!("{MAX_RUN} = \"{suggested_max_run}\"");

    let mode = mode(&keys, is_async_fn, checklist);
    if mode == Mode::Async {
        keys.forbid(AFTER, "an `async` tool replies at once", checklist);
    } else {
        keys.require_as(AFTER, &after_usage, "how long may the caller wait?", checklist);
    }
    if mode == Mode::Cancel {
        keys.forbid(MAX_RUN, "`cancel` stops the work at `after`", checklist);
    } else {
        keys.require_as(MAX_RUN, &max_run_usage, "how long may the work go on?", checklist);
    }

    match mode {
        Mode::Cancel => {
            if !is_async_fn && let Some(cancel) = keys.entry(CANCEL) {
                let alternative = format!("{CONTINUE}, {max_run_usage}");
                let call = quote!(check_stoppable(&__CONTRACT, #alternative));
                checklist.assert_deferrable(Assertion::new(cancel.location(), call));
            }
            Timeout::Cancel { after }
        }
        Mode::Continue => {
            if max_run <= after
                && let Some(written) = keys.expr(MAX_RUN)
            {
                checklist.error(
                    written.location,
                    format!("`max_run` must be longer than `after`\nhelp: write `{max_run_usage}`"),
                );
            }
            Timeout::Continue { after, max_run }
        }
        Mode::Async => Timeout::Async { max_run },
    }
}

/// A value for `after` that is well before the `max_run` that the author wrote.
fn suggest_after(keys: &Keys) -> Millis {
    match keys.expr(MAX_RUN).and_then(|expr| likely_duration(expr.value)) {
        Some(Millis(max_run)) => Millis(max_run / 2).clamp(Millis::MIN, USUAL_AFTER),
        None => USUAL_AFTER,
    }
}

/// A value for `max_run` that is well past `after`.
fn suggest_max_run(Millis(after): Millis) -> Millis {
    Millis(after * 10).clamp(USUAL_MAX_RUN, Millis::MAX)
}

/// The mode that was written. If none was, the one that suits the other keys is suggested.
fn mode(keys: &Keys, is_async_fn: bool, checklist: &mut Checklist) -> Mode {
    if let Some(mode) = keys.chosen_flag(checklist) {
        return mode;
    }
    let mode = if keys.has(MAX_RUN) && !keys.has(AFTER) {
        Mode::Async
    } else if is_async_fn && !keys.has(MAX_RUN) {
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

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    use super::*;

    fn check(entries: TokenStream, checklist: &mut Checklist) -> Timeout {
        let keys = Keys::parse(quote!(timeout(#entries)), &[TIMEOUT], checklist);
        timeout(&keys, true, checklist)
    }

    fn help_lines(entries: TokenStream) -> Vec<String> {
        let mut checklist = Checklist::default();
        check(entries, &mut checklist);
        checklist.help_lines()
    }

    #[test]
    fn a_complete_timeout_has_no_error() {
        let mut checklist = Checklist::default();
        let timeout = check(quote!(continue, after = "2s", max_run = "1m"), &mut checklist);
        assert_eq!(timeout, Timeout::Continue { after: Millis(2_000), max_run: Millis(60_000) });
        assert!(checklist.help_lines().is_empty());
    }

    #[test]
    fn a_suggested_duration_agrees_with_the_one_that_is_written() {
        assert_eq!(
            help_lines(quote!(continue, max_run = "4s")),
            [r#"add `after = "2s"` inside the parentheses"#],
        );
        assert_eq!(
            help_lines(quote!(continue, after = "1h", max_run = "1h")),
            [r#"write `max_run = "10h"`"#],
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
