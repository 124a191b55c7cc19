//! One page of a list: which items it holds, and how the caller gets the rest.

use super::cursor::Cursor;
use super::envelope::{Frame, Head, quoted};
use super::items::{Item, Items, Pushed};
use super::{Remarks, Shaped};
use crate::contract::Paging;
use crate::failure::Failure;
use crate::reply::Reply;
use crate::wording::{self, Rest};

/// A text in an item is cut no shorter than this while the item could wait for the next page.
const TEXT_FLOOR: usize = 256;

/// A page ends after this many items that are too large, so that `omitted` is bounded.
const MAX_OMITTED: usize = 10;

pub(super) struct List<S> {
    items: Items<S>,
    /// Places on this page.
    omitted: Vec<usize>,
    /// Whether an item was offered and not taken.
    has_more: bool,
}

/// What is known about the source of a list.
#[derive(Default)]
pub(super) struct Source {
    pub total: Option<u64>,
    /// The number of items on the upstream page, and the token of the next.
    pub len: usize,
    pub next: Option<String>,
    /// The token of a page that starts at each item, if the source has such.
    pub tokens: Vec<String>,
    pub meta: Option<String>,
    pub remarks: Remarks,
    /// Why it could not be read to the end of the page.
    pub interrupted: Option<String>,
}

/// How many items of what the tool returned come before this page.
pub(super) fn items_to_skip(frame: &Frame) -> usize {
    match frame.contract.paging() {
        Paging::Offset if !frame.contract.takes_window() => {
            usize::try_from(frame.window.offset).unwrap_or(usize::MAX)
        }
        _ => frame.window.cursor.as_ref().map_or(0, |cursor| cursor.skip),
    }
}

impl<S: Item> List<S> {
    pub(super) fn new(frame: &Frame) -> Self {
        let items = Items::new(frame.max_bytes, frame.contract.keep, TEXT_FLOOR);
        Self { items, omitted: Vec::new(), has_more: false }
    }

    /// The items that this page accounts for.
    pub(super) fn consumed(&self) -> usize {
        self.items.len() + self.omitted.len()
    }

    /// Whether the page takes another after this one.
    pub(super) fn offer(&mut self, item: S, frame: &Frame) -> Result<bool, Failure> {
        let place = self.consumed();
        let is_full = place >= frame.window.limit || self.omitted.len() == MAX_OMITTED;
        match if is_full { Pushed::NoRoom } else { self.items.push(item)? } {
            Pushed::Kept => {}
            Pushed::TooLarge => self.omitted.push(place),
            Pushed::NoRoom => self.has_more = true,
        }
        Ok(!self.has_more)
    }

    /// The envelope's size depends on what is cut, so items are given back until both fit.
    pub(super) fn reply(&mut self, frame: &Frame, source: &Source) -> Shaped {
        let is_past_end = self.consumed() == 0 && frame.window.offset > 0;
        let past_end = source.total.filter(|total| is_past_end && frame.window.offset >= *total);
        let past_end = past_end.map(wording::past_the_end);
        let hint = past_end.as_deref().or(source.remarks.hint.as_deref());
        let tail = |of_a_text: Option<&str>| frame.tail("]", [of_a_text, hint]);
        loop {
            let head = |is_shortened| self.head(frame, source, is_shortened);
            if let Some(text) = self.items.enclose(frame.max_bytes, head, tail)? {
                return Ok(Reply::success(text));
            }
            match self.consumed() {
                // The page must move on, or paging would stall at this item.
                1 if self.items.pop() => self.omitted.push(0),
                0 | 1 => return Err(wording::output_too_large(frame.contract.max_bytes)),
                consumed => {
                    if self.omitted.pop_if(|place| *place == consumed - 1).is_none() {
                        self.items.pop();
                    }
                    self.has_more = true;
                }
            }
        }
    }

    fn head(&self, frame: &Frame, source: &Source, is_shortened: bool) -> String {
        let (contract, offset) = (frame.contract, frame.window.offset);
        let end = offset + self.consumed() as u64;
        let is_short = source.total.is_some_and(|total| end < total);
        let has_more =
            self.has_more || is_short || source.next.is_some() || source.interrupted.is_some();
        let cursor = self.next_cursor(frame, source).map(|cursor| cursor.encode(end));
        let rest = has_more.then(|| match contract.paging() {
            Paging::Offset if end > offset => Rest::Offset(end),
            Paging::Cursor if cursor.is_some() => Rest::Cursor,
            _ => Rest::Unreachable,
        });
        let notice = wording::truncated([
            has_more.then(|| wording::items_cut(self.items.len(), source.total)),
            source.interrupted.as_deref().map(|line| wording::interrupted(line, frame.aside())),
            frame.source_cut(&source.remarks),
            (!self.omitted.is_empty()).then(wording::items_omitted),
            is_shortened.then(wording::texts_shortened),
            rest.as_ref().map(|rest| wording::rest(rest, contract)),
        ]);
        let omitted = self.omitted.iter().map(|place| offset + *place as u64);
        let omitted = (!self.omitted.is_empty()).then(|| serde_json::Value::from_iter(omitted));
        Head::new(notice.is_none(), notice.as_deref())
            .member("returned", self.items.len())
            .optional("total", source.total)
            .optional("next_offset", matches!(rest, Some(Rest::Offset(_))).then_some(end))
            .optional("next_cursor", cursor.as_deref().map(quoted))
            .optional("omitted", omitted)
            .optional("meta", source.meta.as_ref())
            .open("items", "[")
    }

    fn next_cursor(&self, frame: &Frame, source: &Source) -> Option<Cursor> {
        let cursor = frame.window.cursor.as_ref()?;
        let skip = cursor.skip + self.consumed();
        // A source that names this page as the next would keep the caller here for ever.
        let moves_on = |token: &&String| Some(*token) != cursor.token.as_ref();
        let (token, skip, page) = match (self.has_more, source.tokens.get(skip).filter(moves_on)) {
            (true, Some(token)) => (Some(token), 0, 0),
            (true, None) => (cursor.token.as_ref(), skip, source.len),
            // The page may have come back shorter than what was given of it before.
            (false, _) => {
                (Some(source.next.as_ref().filter(moves_on)?), skip.saturating_sub(source.len), 0)
            }
        };
        Some(Cursor { token: token.cloned(), skip, page, call: cursor.call })
    }
}
