//! Cutting the details of a failure: the text that an author gave to `Failure::with_details`.

use std::ops::Range;

use super::shorten::Encoding;
use super::wording::{self, MAX_MARKER};
use crate::contract::text::MAX_SENTENCE;
use crate::contract::{Contract, Failure, Keep};

/// The size of an error that no tool's `truncate` applies to, such as a prompt's.
pub(super) const DEFAULT_MAX_BYTES: usize = 2_000;

/// What details take of an error even if all of their text is cut.
pub(super) const MIN_BYTES: usize = wording::DETAILS.len() + MAX_MARKER;

/// At most `room` bytes of `details`, with a marker where any are missing. If the marker itself
/// has no room, it is all that is left.
pub(super) fn cut(details: String, room: usize, keep: Keep, encoding: Encoding) -> String {
    let cut = excess(&details, room, keep, encoding);
    if cut.is_empty() { details } else { without(&details, &cut) }
}

/// The part that [`cut`] takes out.
pub(super) fn excess(details: &str, room: usize, keep: Keep, encoding: Encoding) -> Range<usize> {
    if details.len() <= room.max(MAX_MARKER) {
        return 0..0;
    }
    encoding.excess(details, room.saturating_sub(MAX_MARKER), keep)
}

/// `details` with a marker in place of `cut`, unless that is empty.
pub(super) fn without(details: &str, cut: &Range<usize>) -> String {
    if cut.is_empty() {
        return details.to_owned();
    }
    let marker = wording::marker(source_len(&details[cut.clone()]));
    [&details[..cut.start], &marker, &details[cut.end..]].concat()
}

/// How many bytes `text` stands for. The output of a command may have lost its middle already.
fn source_len(text: &str) -> u64 {
    let len = text.len() as u64;
    match wording::find_marker(text) {
        Some(missing) => (len - wording::marker(missing).len() as u64).saturating_add(missing),
        None => len,
    }
}

/// Moves the details into the cause, for an item of a batch, which has no other place for them.
/// If they are cut and the tool has `store`, the failure also goes on holding all of them.
pub(crate) fn move_into_cause(failure: &mut Failure, contract: &Contract) {
    let Some(details) = failure.inner.details.take() else { return };
    let cause = wording::before_inline_details(failure.cause());
    let cut =
        excess(&details, MAX_SENTENCE.saturating_sub(cause.len()), contract.keep, Encoding::Json);
    failure.inner.fault.message = cause + &without(&details, &cut);
    if contract.store.is_some() && !cut.is_empty() {
        failure.inner.details = Some(details);
    }
}

/// What to put after `message` to show the details, where the reply is a protocol error.
pub(crate) fn after_message(message: &str, details: String) -> String {
    let room = DEFAULT_MAX_BYTES.saturating_sub(message.len() + wording::DETAILS.len());
    [wording::DETAILS, &cut(details, room, Keep::Ends, Encoding::Json)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_that_is_cut_out_is_counted_in_the_new_marker() {
        let details = format!("{}{}{}", "a".repeat(50), wording::marker(1_000), "b".repeat(50));
        assert_eq!(
            cut(details, MAX_MARKER + 4, Keep::Ends, Encoding::Json),
            "aa[...1096 bytes cut...]bb"
        );
    }

    #[test]
    fn without_room_only_the_marker_is_left() {
        for keep in [Keep::Head, Keep::Tail, Keep::Ends] {
            assert_eq!(cut("é\n".repeat(100), 0, keep, Encoding::Json), "[...300 bytes cut...]");
        }
    }
}
