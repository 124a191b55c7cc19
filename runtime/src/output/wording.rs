//! What a reply says about itself: notices and hints, and the closing line of an error.
//!
//! A model acts on the last instruction that it reads, so each ends with what to do next.

use std::time::Duration;

use super::Ran;
use super::kept::Keeping;
use crate::contract::text::{count, one_line, sentence};
use crate::contract::{Code, Contract, Failure, Keep, Retry, Stage};

pub(crate) const JOINED: &str = "JOINED: the same call was made before, so it was not run again.";

/// A number that the model sends is rounded on its way too, and a string of digits is repaired.
pub(super) const LARGE_INTEGERS: &str = "LARGE_INTEGERS: numbers past 2^53 may be shown rounded. Copy them from exact_integers, as strings.";

pub(super) const LARGE_INTEGERS_NOT_ALL_LISTED: &str =
    "LARGE_INTEGERS: numbers past 2^53 may be shown rounded. Trust only those in exact_integers.";

pub(super) const DIGITS_CUT: &str = "TRUNCATED: not all exact digits fit.";

/// Follows the `PARTIAL:` line of an error.
pub(super) const LARGE_INTEGERS_IN_PARTIAL: &str =
    "\nLARGE_INTEGERS: send numbers past 2^53 as strings, or they may be rounded.";

/// How the caller gets what a reply leaves out.
pub(super) enum Rest {
    Offset(u64),
    Cursor,
    /// There is no paging, but the list ended at a `limit` that could be larger.
    PastLimit,
    Unreachable,
}

/// The sentences of a `TRUNCATED:` notice, or nothing if there are none.
pub(crate) fn truncated<const N: usize>(sentences: [Option<String>; N]) -> Option<String> {
    let sentences: Vec<_> = sentences.into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| format!("TRUNCATED: {}", sentences.join(" ")))
}

/// `notice` comes last, as it ends with what to do next.
pub(super) fn may_be_partial(notice: Option<String>) -> String {
    let doubt =
        "TRUNCATED: the work was told to stop before it returned this, so it may be only a part.";
    match notice {
        Some(notice) => format!("{doubt} {}", notice.trim_start_matches("TRUNCATED: ")),
        None => doubt.to_owned(),
    }
}

pub(crate) fn items_cut(returned: usize, total: Option<u64>) -> String {
    match total {
        Some(total) => format!("only {returned} of {total} items are shown."),
        None if returned == 0 => "no items so far, but the source goes on.".into(),
        None => format!("only {} shown, not all.", count(returned, "item")),
    }
}

pub(super) const PAGE_IS_FULL: &str = "the page is full, so there may be more items.";

/// How to find out whether there is more than a full page.
pub(super) fn possible_rest(rest: &Rest, contract: &Contract) -> String {
    match rest {
        Rest::Offset(offset) => format!("Retry with offset={offset} to get any that follow."),
        Rest::PastLimit if contract.is_safe_to_repeat() => {
            "Retry with a larger limit to get any that follow.".into()
        }
        _ => self::rest(rest, contract),
    }
}

pub(super) fn text_cut(shown: usize, total: Option<u64>, keep: Keep) -> String {
    let total = total.map(|total| format!(" of {total}")).unwrap_or_default();
    match keep {
        Keep::Head => format!("only {shown}{total} bytes are shown."),
        Keep::Tail => format!("only the last {shown}{total} bytes are shown."),
        Keep::Ends => format!("only {shown}{total} bytes are shown, from both ends."),
    }
}

/// How to get the rest. It is an order, since a small model reads "call again for more" as
/// optional, and answers from the part that it has.
pub(super) fn rest(rest: &Rest, contract: &Contract) -> String {
    match rest {
        Rest::Offset(offset) => {
            format!("The rest is missing. Retry with offset={offset} to get it.")
        }
        Rest::Cursor => "The rest is missing. Retry with next_cursor as cursor to get it.".into(),
        Rest::PastLimit if contract.is_safe_to_repeat() && !contract.takes_arguments() => {
            "To see more, retry with a larger limit.".into()
        }
        Rest::PastLimit | Rest::Unreachable => unreachable_rest(contract).into(),
    }
}

fn unreachable_rest(contract: &Contract) -> &'static str {
    match (contract.is_safe_to_repeat(), contract.takes_arguments()) {
        (true, true) => "To see the rest, narrow the request.",
        (true, false) => "This tool cannot show the rest.",
        (false, true) => "The work is done, so do not repeat it; narrow the next request.",
        (false, false) => "The work is done, so do not repeat it to see the rest.",
    }
}

pub(super) fn items_omitted() -> String {
    "The items at the offsets in omitted are too large to show.".into()
}

/// `listed` is how many items of a list share the room, which a smaller `limit` would make fewer.
pub(super) fn texts_shortened(contract: &Contract, listed: usize, keeping: Keeping) -> String {
    if keeping.is_kept() {
        "Long texts are cut where marked.".into()
    } else if !contract.is_safe_to_repeat() {
        "Long texts are cut where marked; do not repeat the work to see more.".into()
    } else if contract.takes_arguments() || listed > 1 {
        "Long texts are cut where marked; ask for less to see more of each.".into()
    } else {
        "Long texts are cut where marked; this tool cannot show more of them.".into()
    }
}

pub(super) fn source_cut(reason: &str, max: usize) -> String {
    sentence(&format!("The source was cut: {}", one_line(reason, max)))
}

pub(super) fn interrupted(cause: &str, max: usize) -> String {
    format!("It ended early with {}", sentence(&one_line(cause, max)))
}

pub(super) fn results_omitted(omitted: usize) -> String {
    format!("{} not shown; they are counted in omitted.", count(omitted, "outcome"))
}

pub(super) fn some_failed(failed: usize, total: usize, contract: &Contract) -> String {
    let retry = if contract.takes_arguments() { ", and retry only those" } else { "" };
    format!("PARTIAL: {failed} of {total} items failed. See failed{retry}.")
}

pub(super) fn past_the_end(total: u64) -> String {
    format!("The offset is past the end, which is at {total}.")
}

pub(super) fn offset_moved(to: u64) -> String {
    format!("The offset was inside a character, so the text starts at {to}.")
}

pub(super) fn not_utf8() -> String {
    "Bytes that are not UTF-8 are shown as ?.".into()
}

pub(super) const PARTIAL_TOO_LARGE: &str = "too large to show";

/// Stands where text was cut.
pub(super) fn marker(bytes: u64) -> String {
    format!("[...{bytes} bytes cut...]")
}

/// The count in the first [`marker`] of `text`.
pub(super) fn find_marker(text: &str) -> Option<u64> {
    let (before, _) = text.split_once(" bytes cut...]")?;
    let (_, digits) = before.rsplit_once("[...")?;
    digits.parse().ok()
}

/// The longest [`marker`].
pub(super) const MAX_MARKER: usize = 38;

pub(super) fn more_faults(more: usize) -> String {
    format!("And {}.", count(more, "more fault"))
}

pub(super) fn partial_line(json: &str) -> String {
    format!("PARTIAL: {json}")
}

/// Ends the library's lines of an error. None of them is like it, and all that follows is the author's.
pub(super) const DETAILS: &str = "\nDETAILS:\n";

pub(super) fn before_inline_details(cause: &str) -> String {
    format!("{} DETAILS: ", sentence(cause))
}

/// The line that follows the faults of an error: its stage, what became of the work, and whether to retry.
pub(super) fn closing_line(code: Code, ran: Ran, retry: Retry, wait: Option<Duration>) -> String {
    let work = if ran == Ran::No {
        "The tool did not run."
    } else if ran == Ran::NotThisTime {
        "The tool did not run for this call, but an earlier call with the same arguments may be running or done: do not start the work in another way."
    } else if ran == Ran::Unknown {
        "Only this request failed. The work may be running or done: do not start it again without checking."
    } else if code == Code::TimeoutStillRunning {
        "The work is still running."
    } else if code.stage() == Stage::Serialization {
        "The work did run."
    } else if ran == Ran::ReadOnly {
        "Nothing was changed."
    } else {
        "The tool had started."
    };
    let advice = match (retry, wait) {
        (Retry::Later, Some(wait)) => {
            let what = if ran == Ran::Unknown { " this request" } else { "" };
            format!(" Retry{what} in {}s.", wait.as_millis().div_ceil(1000).max(1))
        }
        _ if ran == Ran::No || code == Code::TimeoutStillRunning => String::new(),
        (Retry::Safe, _) => " A retry is safe.".into(),
        (Retry::Unsafe, _) => " It may have had effects: check before you retry.".into(),
        _ => String::new(),
    };
    format!("Stage: {}. {work}{advice}", code.stage().as_str())
}

pub(super) fn output_too_large(contract: &Contract) -> Failure {
    let max_bytes = contract.max_bytes;
    let remedy = match (contract.is_safe_to_repeat(), contract.takes_arguments()) {
        (true, true) => "Ask for a smaller result.",
        (true, false) => "Tell the user, as no argument can make it smaller.",
        (false, true) => "Do not repeat the work; ask for a smaller result in the next request.",
        (false, false) => "Do not repeat the work; tell the user that its result is too large.",
    };
    let cause = if contract.store.is_some() {
        format!("the result is larger than {max_bytes} bytes, cannot be cut, and was not kept")
    } else {
        format!("the result is larger than {max_bytes} bytes, and cannot be cut")
    };
    Failure::new(Code::OutputTooLarge, cause, remedy)
}

pub(super) fn output_invalid(error: &serde_json::Error) -> Failure {
    let remedy = "Tell the user, and give them the incident id.";
    Failure::new(Code::OutputInvalid, "the result cannot be written as JSON", remedy)
        .logging(error.to_string())
}

pub(super) fn all_failed(total: usize) -> Failure {
    Failure::new(
        Code::ExecAllFailed,
        format!("no item succeeded, of {total}"),
        "Follow the fix of each item in failed.",
    )
}

/// What is said of an item of a batch that did not succeed.
pub(super) struct Explanation<'a> {
    pub reason: &'a str,
    pub message: &'a str,
    pub fix: &'a str,
}

pub(super) const NOT_ATTEMPTED: Explanation<'_> =
    Explanation { reason: "NOT_ATTEMPTED", message: "it was not started", fix: "Send it again." };

pub(super) const OUTCOME_UNKNOWN: Explanation<'_> = Explanation {
    reason: "OUTCOME_UNKNOWN",
    message: "it was started, but did not finish",
    fix: "Check whether it took effect before you send it again.",
};

/// The fix of an item. A tool without arguments cannot be sent one item again.
pub(super) fn item_fix<'a>(explanation: &Explanation<'a>, contract: &Contract) -> &'a str {
    let is_ours = [NOT_ATTEMPTED.reason, OUTCOME_UNKNOWN.reason].contains(&explanation.reason);
    if !is_ours || contract.takes_arguments() {
        explanation.fix
    } else if contract.is_safe_to_repeat() {
        "Call the tool again."
    } else {
        "Check what was done before you call the tool again."
    }
}
