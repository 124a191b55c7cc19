//! `timeout(..)`.

use quote::quote;

use super::duration;
use super::keys::{Examples, Keys};
use crate::checklist::{Checklist, Place, Question};

const KEYS: Examples = &["cancel", "continue", "async", "after = \"10s\"", "max_run = \"10m\""];

const AFTER: u64 = 10_000;
const MAX_RUN: u64 = 600_000;

/// In milliseconds.
#[derive(Clone, Copy)]
pub(crate) enum Timeout {
    Cancel { after: u64 },
    Continue { after: u64, max_run: u64 },
    Async { max_run: u64 },
}

pub(super) fn timeout(
    tool: &Keys,
    is_async: bool,
    questions: &mut Vec<Question>,
    list: &mut Checklist,
) -> Timeout {
    let Some((keys, place)) = tool.nested("timeout", KEYS, list) else {
        return Timeout::Cancel { after: AFTER };
    };
    // What is missing or unreadable is suggested so that it agrees with what is there.
    let quietly = duration::read(&keys, "max_run", MAX_RUN, &mut Checklist::default());
    let before_max_run = quietly.map_or(AFTER, |(max_run, _)| (max_run / 2).clamp(1, AFTER));
    let after = duration::read(&keys, "after", before_max_run, list);
    let after = after.map_or(before_max_run, |(after, _)| after);
    let past_after = (after * 10).clamp(MAX_RUN, duration::LONGEST);
    let given_max_run = duration::read(&keys, "max_run", past_after, list);
    let max_run = given_max_run.map_or(past_after, |(max_run, _)| max_run);
    let after_example = format!("after = \"{}\"", duration::write(after));
    let max_run_example = format!("max_run = \"{}\"", duration::write(past_after));

    let mode = keys.one_of(&["cancel", "continue", "async"], list);
    let mode = mode.unwrap_or_else(|| missing_mode(&keys, is_async, place, list));
    if mode == "async" {
        keys.forbid("after", "an `async` tool replies at once", list);
    } else {
        keys.require(&after_example, "how long may the caller wait?", place, list);
    }
    if mode == "cancel" {
        keys.forbid("max_run", "`cancel` stops the work at `after`", list);
    } else {
        keys.require(&max_run_example, "how long may the work go on?", place, list);
    }

    match mode {
        "cancel" => {
            if let Some(cancel) = keys.get("cancel").filter(|_| !is_async) {
                let instead = format!("continue, {max_run_example}");
                let arguments = quote!(&__CONTRACT, #instead);
                questions.push(Question::new(cancel.place(), "stoppable", arguments));
            }
            Timeout::Cancel { after }
        }
        "continue" => {
            if let Some((_, place)) = given_max_run.filter(|_| after >= max_run) {
                list.mistake(
                    place,
                    format!(
                        "`max_run` must be longer than `after`\nhelp: write `{max_run_example}`"
                    ),
                );
            }
            Timeout::Continue { after, max_run }
        }
        _ => Timeout::Async { max_run },
    }
}

fn missing_mode(keys: &Keys, is_async: bool, place: Place, list: &mut Checklist) -> &'static str {
    let mode = match (keys.has("after"), keys.has("max_run")) {
        (false, true) => "async",
        (_, false) if is_async => "cancel",
        _ => "continue",
    };
    list.mistake(
        place,
        format!(
            "`timeout` does not say what becomes of the work\n\
             help: add `{mode}` inside the parentheses\n\
             note: cancel stops it, continue lets it go on as a task, async starts it as a task"
        ),
    );
    mode
}
