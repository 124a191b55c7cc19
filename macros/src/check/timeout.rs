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
    let given_after = duration::read(&keys, "after", "10s", list);
    let given_max_run = duration::read(&keys, "max_run", "10m", list);

    // What is missing is suggested so that it agrees with what is there.
    let before_max_run = given_max_run.map(|(max_run, _)| (max_run / 2).clamp(1, AFTER));
    let after = given_after.map_or(before_max_run.unwrap_or(AFTER), |(after, _)| after);
    let past_after = (after * 10).clamp(MAX_RUN, duration::LONGEST);
    let max_run = given_max_run.map_or(past_after, |(max_run, _)| max_run);
    let after_example = format!("after = \"{}\"", duration::write(after));
    let max_run_example = format!("max_run = \"{}\"", duration::write(past_after));

    let mode = keys.one_of(&["cancel", "continue", "async"], list);
    let mode = mode.unwrap_or_else(|| missing_mode(&keys, place, list));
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
            if !is_async {
                let instead = format!("timeout(continue, {after_example}, {max_run_example})");
                let arguments = quote!(&__CONTRACT, #instead);
                questions.push(Question::new(place, "stoppable", arguments));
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

fn missing_mode(keys: &Keys, place: Place, list: &mut Checklist) -> &'static str {
    let mode = match (keys.has("after"), keys.has("max_run")) {
        (_, false) => "cancel",
        (true, true) => "continue",
        (false, true) => "async",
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
