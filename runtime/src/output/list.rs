//! One page of a list: which items it holds, and how the caller gets the rest.

use std::cell::Cell;

use super::items::{Item, Items, Pushed, Written};
use super::kept::{Keeping, Lines};
use super::next::Reason;
use super::wording::{self, Rest};
use super::{Data, JsonText, LargeIntegers, Remarks, ReplyContext, Shaped, Success};
use crate::contract::{Cursor, Failure, Paging};

/// A text in an item is cut no shorter than this while the item could wait for the next page.
const TEXT_FLOOR: usize = 256;

/// A page ends after this many items that are too large, so that `omitted` is bounded.
const MAX_OMITTED: usize = 10;

/// A page that is being filled.
pub(crate) struct List<S> {
    items: Items<S>,
    /// The places on this page of the items that are too large for any page.
    omitted: Vec<usize>,
    /// Whether an item was offered and not taken.
    has_more: bool,
    /// Every item that was offered, in a tool with `store`.
    lines: Option<Lines>,
}

/// What is known about the source of a list.
#[derive(Default)]
pub(crate) struct Source {
    pub total: Option<u64>,
    /// The number of items on the upstream page.
    pub len: usize,
    /// The upstream's token for its next page.
    pub next: Option<String>,
    /// The token of a page that starts at each item, if the source has such.
    pub tokens: Vec<String>,
    pub meta: Option<JsonText>,
    pub meta_integers: LargeIntegers,
    pub remarks: Remarks,
    /// Why it could not be read to the end of the page.
    pub interrupted: Option<String>,
}

/// How many items of what the tool returned come before this page.
pub(crate) fn items_to_skip(context: &ReplyContext) -> usize {
    match context.contract.paging() {
        Paging::Offset if !context.contract.takes_window() => {
            usize::try_from(context.window.offset).unwrap_or(usize::MAX)
        }
        _ => context.window.cursor.as_ref().map_or(0, |cursor| cursor.skip),
    }
}

impl<S: Item> List<S> {
    pub(crate) fn new(context: &ReplyContext) -> Self {
        let items = Items::new(context.max_bytes, context.contract.keep, TEXT_FLOOR);
        Self { items, omitted: Vec::new(), has_more: false, lines: Lines::new(context.contract) }
    }

    /// How many items this page accounts for, shown or omitted.
    pub(crate) fn consumed(&self) -> usize {
        self.items.len() + self.omitted.len()
    }

    /// Adds `item` if there is room. It returns whether to offer another.
    pub(crate) fn offer(&mut self, item: S, context: &ReplyContext) -> Result<bool, Failure> {
        if let Some(lines) = &mut self.lines {
            lines.push(item.as_encode());
        }
        if !self.has_more {
            self.add(item, context)?;
        }
        let keeps_rest = self.lines.as_ref().is_some_and(Lines::is_intact)
            && !context.contract.pages_at_source();
        Ok(!self.has_more || keeps_rest)
    }

    fn add(&mut self, item: S, context: &ReplyContext) -> Result<(), Failure> {
        let place = self.consumed();
        let is_full = place >= context.window.limit || self.omitted.len() == MAX_OMITTED;
        let pushed = if is_full { Pushed::NoRoom } else { self.items.push(item)? };
        match pushed {
            Pushed::Kept => {}
            Pushed::TooLarge => self.omitted.push(place),
            Pushed::NoRoom => self.has_more = true,
        }
        Ok(())
    }

    /// The page as a success.
    pub(crate) fn reply(&mut self, context: &ReplyContext, source: &Source) -> Shaped {
        let page = self.fit(context, source, Keeping::first(context.contract))?;
        let Some(lines) = self.lines.as_ref().filter(|_| page.wants_keeping()) else {
            return Ok(page);
        };
        let goes_on = match source.total {
            Some(total) => context.window.offset + (lines.len() as u64) < total,
            None => {
                context.contract.takes_window()
                    && (self.has_more || self.may_have_more(context, source))
            }
        };
        let ended_early = source.interrupted.is_some() || source.remarks.cut.is_some();
        let whole = lines.to_whole(goes_on || ended_early || source.next.is_some());
        Ok(page.offering(whole, context.contract, |keeping| self.fit(context, source, keeping)))
    }

    /// The size of the notice depends on what is cut, so items are given back until both fit.
    fn fit(&mut self, context: &ReplyContext, source: &Source, keeping: Keeping) -> Shaped {
        let offset = context.window.offset;
        let past_the_end = match source.total {
            Some(total) if self.consumed() == 0 && offset > 0 && offset >= total => {
                Some(wording::past_the_end(total))
            }
            _ => None,
        };
        let of_source = past_the_end.as_deref().or(source.remarks.hint.as_deref());
        loop {
            let hint = context.hint(&[self.items.hint(), of_source]);
            // An item that can wait for the next page makes way for digits, and for the sentence
            // on what to do next. The only item of a page does not.
            let is_alone = self.consumed() <= 1;
            let held_back = Cell::new(None);
            let attempt = |integers: &LargeIntegers| {
                let wrap = |written| {
                    let mut page =
                        self.success(context, source, written, integers, hint.as_deref(), keeping);
                    if is_alone {
                        held_back.set(page.next.sentence.take());
                    }
                    page
                };
                self.items.enclose(context.max_bytes, wrap)
            };
            let mut integers = self.items.large_integers(|index| format!("/items/{index}"));
            integers.add("/meta", &source.meta_integers);
            let fitting =
                if is_alone { integers.as_many_as_fit(attempt)? } else { attempt(&integers)? };
            if let Some(mut page) = fitting {
                if is_alone {
                    page.say_if_room(held_back.take(), context.max_bytes);
                }
                return Ok(page);
            }
            if !self.give_back_last() {
                return Err(context.too_large());
            }
        }
    }

    /// Makes the page smaller. `false` if it cannot be.
    fn give_back_last(&mut self) -> bool {
        let consumed = self.consumed();
        if consumed <= 1 {
            // The only item is omitted and not left for later, or paging would stall at it.
            let had_item = self.items.pop();
            if had_item {
                self.omitted.push(0);
            }
            return had_item;
        }
        if self.omitted.pop_if(|place| *place == consumed - 1).is_none() {
            self.items.pop();
        }
        self.has_more = true;
        true
    }

    fn success(
        &self,
        context: &ReplyContext,
        source: &Source,
        written: Written,
        integers: &LargeIntegers,
        hint: Option<&str>,
        keeping: Keeping,
    ) -> Success {
        let offset = context.window.offset;
        let end = offset + self.consumed() as u64;
        let is_short = source.total.is_some_and(|total| end < total);
        let has_more =
            self.has_more || is_short || source.next.is_some() || source.interrupted.is_some();
        let next_cursor = self.next_cursor(context, source).map(|cursor| cursor.encode(end));
        let limit = context.window.limit;
        let may_have_more = !has_more && self.may_have_more(context, source);
        let rest = (has_more || may_have_more).then(|| match context.contract.paging() {
            Paging::Offset if end > offset => Rest::Offset(end),
            Paging::Cursor if next_cursor.is_some() => Rest::Cursor,
            _ if self.consumed() == limit && Some(limit) < context.contract.max_items => {
                Rest::PastLimit
            }
            _ => Rest::Unreachable,
        });
        let way_on = if may_have_more { wording::possible_rest } else { wording::rest };
        let room = context.room_for_a_remark();
        // The further items of a tool that pages at its source are not here to be kept.
        let holds_rest = !context.contract.pages_at_source();
        let is_item_cut = written.is_shortened || integers.has_unlisted();
        let is_page_cut = is_item_cut || !self.omitted.is_empty();
        let keeping = keeping.only_if(is_page_cut || (self.has_more && holds_rest));
        let is_rest_kept = keeping.is_kept() && self.has_more && holds_rest;
        let notice = wording::truncated([
            has_more.then(|| wording::items_cut(self.items.len(), source.total)),
            may_have_more.then(|| wording::PAGE_IS_FULL.to_owned()),
            source.interrupted.as_deref().map(|cause| wording::interrupted(cause, room)),
            context.source_cut(&source.remarks),
            (!self.omitted.is_empty()).then(wording::items_omitted),
            written
                .is_shortened
                .then(|| wording::texts_shortened(context.contract, self.items.len(), keeping)),
            keeping.sentence(self.first_unshown(is_item_cut)),
            rest.as_ref().filter(|_| !is_rest_kept).map(|rest| way_on(rest, context.contract)),
        ]);
        let next_offset = matches!(rest, Some(Rest::Offset(_))).then_some(end);
        let next_page = if is_rest_kept {
            None
        } else {
            context.next_page(next_offset, next_cursor.as_deref())
        };
        let next = next_page.or_else(|| keeping.next_call(self.first_unshown(is_item_cut)));
        let data = Data::List {
            returned: self.items.len() as u64,
            total: source.total,
            next_offset,
            next_cursor,
            omitted: self.omitted.iter().map(|place| offset + *place as u64).collect(),
            meta: source.meta.clone(),
            items: JsonText::array(written.json),
        };
        let success = Success { keeping, ..context.success(notice, data, hint) };
        success.with_integers(integers).then(next, Reason::Rest, context.max_bytes)
    }

    /// The offset, in the kept result, of the first item that this page may not show whole.
    fn first_unshown(&self, is_item_cut: bool) -> usize {
        let Some(lines) = self.lines.as_ref().filter(|_| !is_item_cut) else { return 0 };
        lines.start_of(self.omitted.first().copied().unwrap_or(self.consumed()))
    }

    /// Whether the list may have ended only because the body stopped at the limit.
    fn may_have_more(&self, context: &ReplyContext, source: &Source) -> bool {
        // A body without a `Window` returns everything. By cursor, no next token means the end.
        let pages_by_count =
            context.contract.takes_window() && context.contract.paging() != Paging::Cursor;
        pages_by_count
            && source.total.is_none()
            && self.consumed() == context.window.limit
            && !context.window.has_looked_past_limit()
    }

    fn next_cursor(&self, context: &ReplyContext, source: &Source) -> Option<Cursor> {
        let cursor = context.window.cursor.as_ref()?;
        let given = cursor.skip + self.consumed();
        let start_at = |token: &String, skip| {
            // A source that names this page as the next would keep the caller here for ever.
            let moves_on = Some(token) != cursor.token.as_ref();
            moves_on.then(|| Cursor {
                token: Some(token.clone()),
                skip,
                page: 0,
                call: cursor.call,
            })
        };
        if !self.has_more {
            // The page may have come back shorter than what was given of it before.
            return start_at(source.next.as_ref()?, given.saturating_sub(source.len));
        }
        let at_next_item = source.tokens.get(given).and_then(|token| start_at(token, 0));
        Some(at_next_item.unwrap_or_else(|| Cursor {
            skip: given,
            page: source.len,
            ..cursor.clone()
        }))
    }
}
