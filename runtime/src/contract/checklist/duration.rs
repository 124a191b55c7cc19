//! Checks the durations of a declaration.

use std::time::Duration;

use super::message::{Message, fail};

const MINUTE: u128 = 60_000;
const HOUR: u128 = 60 * MINUTE;
const YEAR: u128 = 365 * 24 * HOUR;

/// Checks a duration that is given as a constant. `suggestion` is one such as `10s`.
#[track_caller]
pub const fn check_duration(key: &str, duration: Duration, suggestion: &str) {
    if !is_in_range(duration) {
        fail(
            "`{}` must be from 1 ms to a year\nhelp: write `{} = \"{}\"`",
            &[key, key, suggestion],
        );
    }
}

/// Checks that `max_run` is longer than `after`. If it is not `written` there, it is inherited.
#[track_caller]
pub const fn check_max_run(after: Duration, max_run: Duration, is_written: bool) {
    if !is_in_range(after) || !is_in_range(max_run) || after.as_nanos() < max_run.as_nanos() {
        return;
    }
    let suggestion = well_past(after);
    if is_written {
        fail(
            "`max_run` must be longer than `after`\nhelp: write `max_run = \"{}\"`",
            &[suggestion.as_str()],
        );
    }
    fail(
        "the toolbox's `max_run` is not longer than this tool's `after`\n\
         help: add `max_run = \"{}\"` inside the parentheses",
        &[suggestion.as_str()],
    );
}

pub(in crate::contract) const fn is_in_range(duration: Duration) -> bool {
    duration.as_millis() >= 1 && duration.as_nanos() <= YEAR * 1_000_000
}

/// Ten times `after` in whole minutes, from ten minutes to a year, as an author would write it.
const fn well_past(after: Duration) -> Message {
    let millis = match after.as_millis() * 10 {
        short if short < 10 * MINUTE => 10 * MINUTE,
        long if long > YEAR => YEAR,
        millis => millis,
    };
    let is_whole_hours = millis.is_multiple_of(HOUR);
    let unit = if is_whole_hours { HOUR } else { MINUTE };
    let mut text = Message::from_int((millis / unit) as i128);
    text.push(if is_whole_hours { "h" } else { "m" });
    text
}
