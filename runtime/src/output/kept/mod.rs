//! `truncate(store = ..)`: the whole of a result whose reply was cut, and the replies that read it.
//!
//! A reply may name a result only once a store has it, and this layer knows no store. So a cut
//! reply is shaped twice. The first says that the rest was not kept, and carries an [`Overflow`]:
//! the text to keep, and the second reply, which takes its place if the text is stored.

mod error;
mod lines;
mod page;
mod preview;
mod search;
mod slice;
mod tokens;
pub(super) mod wording;

use std::fmt;

use uuid::Uuid;
use uuid::fmt::Simple;

pub(crate) use self::error::PartialRest;
pub(super) use self::error::error_reply;
pub(super) use self::lines::{Lines, TextsApart};
pub(crate) use self::page::{page, page_range};
pub(super) use self::preview::Preview;
pub(crate) use self::search::Search;
pub(crate) use self::slice::Slice;
use super::next::Reason;
use super::shorten::Encoding;
use super::{Data, NextCall, Reply, Returned, ReturnedKind, Shaped, Success, ToolOutput};
use crate::contract::{Contract, Output, OutputKind};

/// The name of the member, in a success and among the facts of an error.
pub(crate) const RESULT_ID: &str = "result_id";

/// The least `max_bytes` that a tool can have.
const MIN_PAGE_BYTES: usize = 512;

/// No client takes more than this whole, unless it is told to for the tool.
pub(crate) const MAX_PAGE_BYTES: usize = 50_000;

/// What a reply says has become of the part that it does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Keeping {
    /// Nothing was cut, or the tool has no `store`.
    #[default]
    Unneeded,
    NotKept,
    /// With this id.
    Kept(Simple),
}

/// All that a body returned, as text.
#[derive(Clone)]
pub(crate) struct Whole {
    pub text: String,
    pub layout: Layout,
    /// Whether the source had more, which the body did not return.
    pub is_partial: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// The author's text.
    Text,
    /// See [`Lines`].
    Lines,
}

/// How a kept result is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub len: u64,
    /// The size of a reply that reads it.
    pub page_bytes: usize,
    pub layout: Layout,
    pub is_plain: bool,
    pub is_partial: bool,
}

/// A result that has yet to be stored.
#[derive(Clone)]
pub(crate) struct Overflow {
    pub id: String,
    pub text: String,
    pub form: Form,
    pub reply_if_kept: Reply,
}

/// What `read_result` returns: a page of a kept result, or places in it.
pub(crate) struct Excerpt(pub Success);

#[diagnostic::do_not_recommend]
impl ToolOutput for Excerpt {
    const OUTPUT: Output = Output::new(OutputKind::Excerpt, None);
    const ERASE: fn(Self) -> Returned =
        |Self(success)| Returned(ReturnedKind::Relayed(success.into()));
}

impl Keeping {
    /// What to shape a reply of this tool with at first.
    pub(super) fn first(contract: &Contract) -> Self {
        if contract.store.is_some() { Self::NotKept } else { Self::Unneeded }
    }

    /// The same, unless nothing `is_cut`.
    pub(super) fn only_if(self, is_cut: bool) -> Self {
        if is_cut { self } else { Self::Unneeded }
    }

    pub(super) fn is_kept(self) -> bool {
        matches!(self, Self::Kept(_))
    }

    pub(super) fn id(self) -> Option<String> {
        match self {
            Self::Kept(id) => Some(id.to_string()),
            Self::Unneeded | Self::NotKept => None,
        }
    }

    /// For a notice. `offset` is that of the first byte of the result that is not shown.
    pub(super) fn sentence(self, offset: usize) -> Option<String> {
        match self {
            Self::Unneeded => None,
            Self::NotKept => Some(wording::NOT_KEPT.to_owned()),
            Self::Kept(id) => Some(wording::kept(id, offset)),
        }
    }

    /// The call that reads on at `offset`, if the result is kept.
    pub(super) fn next_call(self, offset: usize) -> Option<NextCall> {
        Some(NextCall::read_result(&self.id()?, offset as u64, None))
    }
}

impl Form {
    /// For a tool with `max_bytes`.
    pub(crate) fn page_bytes_for(max_bytes: usize) -> usize {
        max_bytes.clamp(MIN_PAGE_BYTES, MAX_PAGE_BYTES)
    }

    fn encoding(&self) -> Encoding {
        if self.is_plain { Encoding::Raw } else { Encoding::Json }
    }

    /// A reply that reads the result `id`, or searches it for `find`. `goes_on` says how to get
    /// what is at `next_offset`.
    fn reply(
        &self,
        id: &str,
        find: Option<&str>,
        text: String,
        next_offset: Option<u64>,
        goes_on: impl FnOnce(u64) -> String,
    ) -> Success {
        let notice = super::wording::truncated([
            next_offset.map(goes_on),
            (self.is_partial && next_offset.is_none()).then(wording::source_had_more),
        ]);
        let data = Data::Text { total_bytes: Some(self.len), next_offset, next_cursor: None, text };
        let next = next_offset.map(|offset| NextCall::read_result(id, offset, find));
        let success = Success { is_plain: self.is_plain, ..Success::new(notice, data) };
        success.then(next, Reason::Rest, self.page_bytes)
    }

    #[cfg(test)]
    pub(crate) fn example(text: &str) -> Self {
        Self {
            len: text.len() as u64,
            page_bytes: MIN_PAGE_BYTES,
            layout: Layout::Text,
            is_plain: false,
            is_partial: false,
        }
    }
}

impl Overflow {
    /// `None` if `whole` is past the tool's `store`, or if `reply` has no room to name it.
    pub(super) fn new(
        whole: Whole,
        contract: &Contract,
        reply: impl FnOnce(Keeping) -> Option<Reply>,
    ) -> Option<Box<Self>> {
        let Whole { text, layout, is_partial } = whole;
        if text.len() > contract.store? {
            return None;
        }
        let id = Uuid::new_v4().simple();
        let form = Form {
            len: text.len() as u64,
            page_bytes: Form::page_bytes_for(contract.max_bytes),
            layout,
            is_plain: contract.is_plain(),
            is_partial,
        };
        let reply_if_kept = reply(Keeping::Kept(id))?;
        Some(Box::new(Self { id: id.to_string(), text, form, reply_if_kept }))
    }

    pub(super) fn into_whole(self) -> Whole {
        Whole { text: self.text, layout: self.form.layout, is_partial: self.form.is_partial }
    }
}

impl fmt::Debug for Overflow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Overflow").field("len", &self.form.len).finish_non_exhaustive()
    }
}

impl fmt::Debug for Whole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Whole").field("len", &self.text.len()).finish_non_exhaustive()
    }
}

impl Success {
    /// Whether it lacks a part of what the body returned, which its tool would keep.
    pub(super) fn wants_keeping(&self) -> bool {
        self.keeping == Keeping::NotKept
    }

    /// Offers `whole` to be stored. `shape` makes this reply again, for the case that it is.
    pub(super) fn offering(
        mut self,
        whole: Option<Whole>,
        contract: &Contract,
        shape: impl FnOnce(Keeping) -> Shaped,
    ) -> Self {
        let reply = |keeping| shape(keeping).ok().map(Reply::from);
        self.overflow = whole.and_then(|whole| Overflow::new(whole, contract, reply));
        self
    }
}
