//! An error of a tool with `store`, whose partial or details may be cut.

use uuid::Uuid;

use super::{Keeping, Layout, Overflow, Whole, wording};
use crate::contract::Failure;
use crate::output::wording::{DETAILS, find_marker, truncated};
use crate::output::{Account, ErrorReply, Ran, ReplyContext, details};

/// What the partial of an error lacks.
#[derive(Clone, Debug)]
pub(crate) struct PartialRest {
    /// All of it, redacted. `None` if that is past `store`.
    pub whole: Option<Whole>,
    /// That of the first byte of `whole` that is not shown.
    pub offset: usize,
}

pub(in crate::output) fn error_reply(
    mut failure: Failure,
    ran: Ran,
    mut account: Option<Account>,
    context: &ReplyContext,
) -> ErrorReply {
    let partial = account.as_mut().and_then(|account| account.rest.take());
    let is_partial_cut = partial.is_some();
    let details = failure.inner.details.take();
    let mut budget = context.budget();
    budget.max_bytes = budget.max_bytes.saturating_sub(longest_line(context) + details::MIN_BYTES);
    let bare = ErrorReply::within(failure, ran, account, Some(&context.sent), budget);

    let all_details = details.as_deref().unwrap_or_default();
    let room = context.max_bytes.saturating_sub(bare.to_text().len() + DETAILS.len());
    let excess =
        |room| details::excess(all_details, room, context.contract.keep, context.encoding());
    if !is_partial_cut && excess(room).is_empty() {
        return bare.with_details(details);
    }
    let cut = excess(room.saturating_sub(longest_line(context)));
    let reply = bare.with_details(details.as_deref().map(|text| details::without(text, &cut)));
    let cut_details = details.filter(|_| !cut.is_empty());
    let what = wording::error_cut(is_partial_cut, cut_details.is_some());
    let shape = |keeping, offset| reply.clone().with_cut(line(&what, keeping, offset), keeping);

    let store = context.contract.store.unwrap_or(0);
    let overflow = to_keep(partial, cut_details, cut.start, store).and_then(|(whole, offset)| {
        Overflow::new(whole, context.contract, |keeping| Some(shape(keeping, offset).into()))
    });
    let mut reply = shape(Keeping::NotKept, 0);
    reply.overflow = overflow;
    reply
}

fn line(what: &str, keeping: Keeping, offset: usize) -> String {
    truncated([Some(what.to_owned()), keeping.sentence(offset)]).unwrap_or_default()
}

/// With its line end.
fn longest_line(context: &ReplyContext) -> usize {
    let keeping = Keeping::Kept(Uuid::nil().simple());
    line(&wording::error_cut(true, true), keeping, context.contract.store.unwrap_or(0)).len() + 1
}

/// The parts that are cut as one result, and the offset of its first byte that is not shown. If
/// `store` has no room for both, the details are kept.
fn to_keep(
    partial: Option<PartialRest>,
    details: Option<String>,
    details_offset: usize,
    store: usize,
) -> Option<(Whole, usize)> {
    let is_partial_cut = partial.is_some();
    let partial = partial.and_then(|rest| Some((rest.whole?, rest.offset)));
    let Some(details) = details else { return partial };
    let has_gap = find_marker(&details).is_some();
    if let Some((mut whole, offset)) = partial
        && whole.text.len() + DETAILS.len() + details.len() <= store
    {
        let heading = if whole.text.ends_with('\n') { DETAILS.trim_start() } else { DETAILS };
        whole.text.extend([heading, &details]);
        whole.is_partial |= has_gap;
        return Some((whole, offset));
    }
    let whole =
        Whole { text: details, layout: Layout::Text, is_partial: is_partial_cut || has_gap };
    Some((whole, details_offset))
}
