//! The `notice` and the `hint` of a success.

use super::{count, one_line, sentence};
use crate::contract::{Contract, Keep};

/// How the caller gets what a reply leaves out.
pub(crate) enum Rest {
    Offset(u64),
    Cursor,
    Unreachable,
}

/// The sentences of a `TRUNCATED:` notice, or nothing if there are none.
pub(crate) fn truncated<const N: usize>(sentences: [Option<String>; N]) -> Option<String> {
    let sentences: Vec<_> = sentences.into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| format!("TRUNCATED: {}", sentences.join(" ")))
}

pub(crate) fn items_cut(returned: usize, total: Option<u64>) -> String {
    match total {
        Some(total) => format!("only {returned} of {total} items are shown."),
        None if returned == 0 => "no items so far, but the source goes on.".into(),
        None => format!("only {} shown, not all.", count(returned, "item")),
    }
}

pub(crate) fn text_cut(shown: usize, total: Option<u64>, keep: Keep) -> String {
    let total = total.map(|total| format!(" of {total}")).unwrap_or_default();
    match keep {
        Keep::Head => format!("only {shown}{total} bytes are shown."),
        Keep::Tail => format!("only the last {shown}{total} bytes are shown."),
        Keep::Ends => format!("only {shown}{total} bytes are shown, from both ends."),
    }
}

/// A small model reads "call again for more" as optional, and answers from the part that it has.
pub(crate) fn rest(rest: &Rest, contract: &Contract) -> String {
    match rest {
        Rest::Offset(offset) => {
            format!("The rest is missing. Retry with offset={offset} to get it.")
        }
        Rest::Cursor => "The rest is missing. Retry with next_cursor as cursor to get it.".into(),
        Rest::Unreachable if contract.is_safe_to_repeat() => {
            "To see the rest, narrow the request.".into()
        }
        Rest::Unreachable => {
            "The work is done, so do not repeat it; narrow the next request.".into()
        }
    }
}

pub(crate) fn items_omitted() -> String {
    "The items at the offsets in omitted are too large to show.".into()
}

pub(crate) fn texts_shortened() -> String {
    "Long texts are cut where marked; ask for less to see more of each.".into()
}

pub(crate) fn source_cut(reason: &str, max: usize) -> String {
    sentence(&format!("The source was cut: {}", one_line(reason, max)))
}

pub(crate) fn interrupted(line: &str, max: usize) -> String {
    format!("It ended early with {}", sentence(&one_line(line, max)))
}

pub(crate) fn results_omitted(omitted: usize) -> String {
    format!("{} not shown; they are counted in omitted.", count(omitted, "outcome"))
}

pub(crate) fn partial(failed: usize, total: usize) -> String {
    format!("PARTIAL: {failed} of {total} items failed. See failed, and retry only those.")
}

pub(crate) fn past_the_end(total: u64) -> String {
    format!("The offset is past the end, which is at {total}.")
}

pub(crate) fn not_utf8() -> String {
    "Bytes that are not UTF-8 are shown as ?.".into()
}

pub(crate) const PARTIAL_TOO_LARGE: &str = "too large to show";

/// Stands where text was cut.
pub(crate) fn marker(bytes: u64) -> String {
    format!("[...{bytes} bytes cut...]")
}

/// The longest [`marker`].
pub(crate) const MAX_MARKER: usize = 38;
