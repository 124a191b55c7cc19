//! What is said about a kept result, in it, and by the replies that read it.

use std::fmt::Display;

use crate::contract::text::count;

pub(super) const NOT_KEPT: &str = "The rest was not kept.";

pub(super) fn kept(id: impl Display, offset: usize) -> String {
    format!(
        "Call read_result with result_id \"{id}\" and offset {offset} for the rest, or with find to search it."
    )
}

pub(in crate::output) const BLOCKS_NOT_KEPT: &str = "Blocks are not kept.";

pub(in crate::output) const FAILURES_CUT: &str = "Long messages in failed are cut.";

pub(in crate::output) const PREVIEW: &str =
    "the value is too large, so preview shows it with its long parts cut.";

/// Which parts of an error are cut, where one or both are.
pub(super) fn error_cut(is_partial_cut: bool, are_details_cut: bool) -> String {
    match (is_partial_cut, are_details_cut) {
        (true, true) => "PARTIAL and DETAILS are cut.".into(),
        (true, false) => "PARTIAL is cut.".into(),
        (false, _) => "DETAILS are cut.".into(),
    }
}

pub(super) const NO_PREVIEW: &str = "[...too large to preview...]";

/// Ends a list or a map in a preview.
pub(super) fn entries_cut(missing: usize, noun: &str) -> String {
    format!("[...{} cut...]", count(missing, noun))
}

pub(super) fn text_follows(number: usize) -> String {
    format!("[text {number} follows]")
}

pub(super) fn text_heading(number: usize, bytes: usize) -> String {
    format!("[text {number}, {bytes} bytes]")
}

pub(super) fn page_goes_on(id: &str, end: u64, total: u64) -> String {
    let left = total - end;
    format!("{left} more bytes follow. Call read_result with result_id \"{id}\" and offset {end}.")
}

pub(super) fn search_goes_on(id: &str, offset: u64) -> String {
    format!(
        "there may be more places. Call read_result with result_id \"{id}\", the same find and offset {offset}."
    )
}

pub(super) fn source_had_more() -> String {
    "the result ends here, but its source had more, which read_result cannot give.".into()
}

pub(super) fn place(offset: u64, excerpt: &str) -> String {
    format!("offset {offset}: {excerpt}\n")
}

pub(super) const READ_A_PLACE: &str = "To read on from a place, pass its offset without find.";

pub(super) fn nothing_found(from: u64) -> String {
    let from = if from > 0 { format!(" from offset {from} on") } else { String::new() };
    format!("No place{from} contains that text. find is literal, and case matters.")
}
