//! `String`, and `Text`, which can also shrink inside other data.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::items::{PASS, Pass};
use super::kept::{Keeping, Layout, Whole};
use super::next::Reason;
use super::shorten::Encoding;
use super::wording::{self, MAX_MARKER, Rest};
use super::{
    Data, Remarks, ReplyContext, Returned, Secrets, Shaped, Success, ToolOutput, plain_wording,
    remarks,
};
use crate::contract::{Contract, Cursor, Keep, Output, OutputKind, Paging, Window};

/// Text that shrinks to fit.
///
/// As a field of a [`Json`](crate::Json) value, of a list item or of a [`Batch`](crate::Batch)
/// result, it is cut with a marker when the reply would be too large, where a `String` would push
/// out its neighbours. Several share the room fairly. `truncate(keep = ..)` says which part stays.
///
/// Returned by itself, it is a `String` that can carry a hint, or be read page by page from a file
/// or an upstream. To send [`Media`](crate::Media) with it, return `(Text, Media)`.
///
/// ```
/// use failure_first::Text;
///
/// #[derive(serde::Serialize, schemars::JsonSchema)]
/// struct Build {
///     exit_code: i32,
///     log: Text,
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    text: String,
    gap: Option<Gap>,
    /// Where it begins in the source, if that may not be the window's offset.
    start: Option<u64>,
    total: Option<u64>,
    /// The upstream's token for its next page.
    next: Option<String>,
    remarks: Remarks,
}

/// A part of the source that was never kept.
#[derive(Clone, Debug, PartialEq)]
struct Gap {
    /// Where the marker that stands for it is in the text.
    marker: Range<usize>,
    missing: u64,
}

/// Where a page of text begins, and how long its source is.
#[derive(Clone, Copy)]
struct Position {
    /// In the text that the tool returned.
    start: usize,
    /// In the source.
    offset: u64,
    total: Option<u64>,
}

impl Text {
    /// The whole text or, in a tool that takes a [`Window`], the text from that window on.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Reads no more of `source` than `window` can show. A byte that is not UTF-8 becomes `?`, so
    /// that offsets stay those of the source.
    pub fn read(mut source: impl Read + Seek, window: &Window) -> io::Result<Self> {
        let len = source.seek(SeekFrom::End(0))?;
        let start = character_start(&mut source, window.offset.min(len))?;
        source.seek(SeekFrom::Start(start))?;
        // With room for the longest character, the end of what is read is never shown.
        let wanted = window.limit as u64 + 4;
        let mut bytes = Vec::new();
        source.take(wanted).read_to_end(&mut bytes)?;
        let is_whole = (bytes.len() as u64) < wanted;

        let mut text = Self::default().total(len.max(start + bytes.len() as u64));
        text.start = Some(start);
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            text.text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() && (is_whole || chunks.peek().is_some()) {
                text.text.extend(chunk.invalid().iter().map(|_| '?'));
                text.remarks.hint.get_or_insert_with(wording::not_utf8);
            }
        }
        Ok(text)
    }

    /// Says how many bytes the whole source has, where this is only a part of it.
    #[must_use]
    pub fn total(mut self, bytes: u64) -> Self {
        self.total = Some(bytes);
        self
    }

    /// Gives the upstream token of the next page, which comes back as [`Window::cursor`] in a tool
    /// with `paging = cursor`. An empty token means that there is none. If this text does not fit
    /// one reply, its page is asked for again, and the bytes that were shown are skipped.
    #[must_use]
    pub fn next(mut self, token: impl Into<String>) -> Self {
        self.next = Some(token.into()).filter(|token| !token.is_empty());
        self
    }

    remarks!();

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Text whose middle, of `missing` bytes, was never kept.
    pub(crate) fn with_gap(head: &str, missing: u64, tail: &str) -> Self {
        let marker = wording::marker(missing);
        let gap = Some(Gap { marker: head.len()..head.len() + marker.len(), missing });
        Self { gap, ..Self::new([head, &marker, tail].concat()) }
    }

    /// The text without the secrets that are to be [kept out of texts](Secrets::out_of_texts).
    fn redacted(&self) -> Cow<'_, Self> {
        let Some(secrets) = Secrets::for_texts() else { return Cow::Borrowed(self) };
        let Self { text, gap, .. } = match &self.gap {
            None => Self::new(secrets.redact(&self.text)),
            Some(Gap { marker, missing }) => Self::with_gap(
                &secrets.redact(&self.text[..marker.start]),
                *missing,
                &secrets.redact(&self.text[marker.end..]),
            ),
        };
        let total = self
            .total
            .map(|total| (total + text.len() as u64).saturating_sub(self.text.len() as u64));
        Cow::Owned(Self { text, gap, total, ..self.clone() })
    }

    /// Adds `hint` after its own.
    pub(super) fn with_further_hint(mut self, hint: Option<String>) -> Self {
        self.remarks.hint = match (self.remarks.hint, hint) {
            (Some(own), Some(further)) => Some(format!("{own} {further}")),
            (own, further) => own.or(further),
        };
        self
    }

    /// The bytes of the source that come after this text.
    fn beyond(&self) -> u64 {
        self.total.unwrap_or(0).saturating_sub(self.source_len(0..self.text.len()))
    }

    /// Whether it is less than its source, as a command's long output is. A text that you build
    /// from [`as_str`](Self::as_str) does not know that, so tell it with [`cut`](Self::cut).
    pub fn is_partial(&self) -> bool {
        self.gap.is_some() || self.beyond() > 0 || self.next.is_some() || self.remarks.cut.is_some()
    }

    /// The bytes of the source that `part` stands for.
    fn source_len(&self, part: Range<usize>) -> u64 {
        match &self.gap {
            Some(Gap { marker, missing })
                if part.start <= marker.start && marker.end <= part.end =>
            {
                (part.len() - marker.len()) as u64 + missing
            }
            _ => part.len() as u64,
        }
    }

    /// The part to remove from `start` on, so that the rest fits `room` and no marker is split.
    fn excess(&self, start: usize, room: usize, keep: Keep, encoding: Encoding) -> Range<usize> {
        let cut = encoding.excess(&self.text[start..], room, keep);
        let cut = start + cut.start..start + cut.end;
        match &self.gap {
            Some(Gap { marker, .. }) if cut.start < marker.end && marker.start < cut.end => {
                cut.start.min(marker.start).max(start)..cut.end.max(marker.end)
            }
            _ => cut,
        }
    }

    /// The text as a field of other data: at most `share` bytes, with a marker where any is missing.
    fn marked(&self, share: usize, keep: Keep) -> Cow<'_, str> {
        if self.marked_size(share) <= share {
            return match self.beyond() {
                0 => Cow::Borrowed(&self.text),
                beyond => Cow::Owned(self.text.clone() + &wording::marker(beyond)),
            };
        }
        // The tail of a part is not the tail of the source.
        let keep = if self.beyond() > 0 { Keep::Head } else { keep };
        let cut = self.excess(0, share.saturating_sub(MAX_MARKER), keep, Encoding::Json);
        let marker = wording::marker(self.source_len(cut.clone()) + self.beyond());
        Cow::Owned([&self.text[..cut.start], &marker, &self.text[cut.end..]].concat())
    }

    fn marked_size(&self, limit: usize) -> usize {
        Encoding::Json.size(&self.text, limit) + if self.beyond() > 0 { MAX_MARKER } else { 0 }
    }

    pub(super) fn shape(&self, context: &ReplyContext) -> Shaped {
        self.shape_and_keep(false, context, |keeping| {
            self.shape_within(context.max_bytes, None, keeping, context)
        })
    }

    /// The page that `shape` makes. If it is cut, and the tool has `store`, this text is offered to
    /// be kept. `lacks_blocks` says that the result had media which is neither shown nor kept.
    pub(super) fn shape_and_keep(
        &self,
        lacks_blocks: bool,
        context: &ReplyContext,
        shape: impl Fn(Keeping) -> Shaped,
    ) -> Shaped {
        let contract = context.contract;
        let page = shape(Keeping::first(contract).only_if(!contract.pages_at_source()))?;
        if !page.wants_keeping() || Some(self.text.len()) > contract.store {
            return Ok(page);
        }
        let is_partial = self.is_partial() || lacks_blocks;
        let whole = Whole { text: self.text.clone(), layout: Layout::Text, is_partial };
        Ok(page.offering(Some(whole), contract, shape))
    }

    /// A page of at most `max_bytes`. `left_out` is a sentence on what else the reply lacks.
    pub(super) fn shape_within(
        &self,
        max_bytes: usize,
        left_out: Option<&str>,
        keeping: Keeping,
        context: &ReplyContext,
    ) -> Shaped {
        let text = self.redacted();
        let position = text.position(context);
        let asked = context.window.offset;
        let of_offset = match position.total {
            Some(total) if asked > 0 && asked >= total => Some(wording::past_the_end(total)),
            _ if position.offset != asked => Some(wording::offset_moved(position.offset)),
            _ => None,
        };
        let hint = context.hint(&[of_offset.as_deref(), self.remarks.hint.as_deref()]);

        // The notice's size depends on the cut, so the room shrinks until both fit.
        let mut room = max_bytes;
        loop {
            let page = text.page(context, position, room, hint.as_deref(), left_out, keeping);
            let mut page = page.ok_or_else(|| context.too_large())?;
            let excess = page.excess_over(max_bytes);
            if excess == 0 {
                return Ok(page);
            }
            let size = context.encoding().size(&text.text[position.start..], room);
            room = room.min(size).saturating_sub(excess);
        }
    }

    fn position(&self, context: &ReplyContext) -> Position {
        let asked = context.window.offset;
        if context.contract.takes_window() {
            // What `read` gives starts at the offset already.
            let start = match (&context.window.cursor, self.start) {
                (Some(cursor), None) => self.boundary_before(cursor.skip),
                _ => 0,
            };
            return Position { start, offset: self.start.unwrap_or(asked), total: self.total };
        }
        let start = self.boundary_before(usize::try_from(asked).unwrap_or(usize::MAX));
        let mut total = self.total;
        if self.next.is_none() {
            total.get_or_insert_with(|| self.source_len(0..self.text.len()));
        }
        Position { start, offset: start as u64, total }
    }

    /// The start of the character that `index` is in, or the end of the text.
    fn boundary_before(&self, index: usize) -> usize {
        (0..=index.min(self.text.len())).rfind(|at| self.text.is_char_boundary(*at)).unwrap_or(0)
    }

    /// Where the reply after this one starts. This one was asked for at `cursor`, and leaves out `cut`.
    fn next_cursor(&self, cursor: &Cursor, cut: &Range<usize>) -> Option<Cursor> {
        if !cut.is_empty() {
            return Some(Cursor { skip: cut.start, ..cursor.clone() });
        }
        // The page may have come back shorter than what was given of it before.
        cursor.moved_to(self.next.as_ref()?, cursor.skip.saturating_sub(self.text.len()))
    }

    /// A success with at most `room` bytes of the text. `None` if none of it fits.
    fn page(
        &self,
        context: &ReplyContext,
        Position { start, offset, total }: Position,
        room: usize,
        hint: Option<&str>,
        left_out: Option<&str>,
        keeping: Keeping,
    ) -> Option<Success> {
        let contract = context.contract;
        let cut = self.excess(start, room, contract.keep, context.encoding());
        let head = &self.text[start..cut.start];
        let tail = &self.text[cut.end..];
        let shown = head.len() + tail.len();
        if shown == 0 && (room == 0 || !cut.is_empty()) {
            return None;
        }
        let end = offset + shown as u64;
        let is_short = total.is_some_and(|total| end < total);
        let has_more = !cut.is_empty() || is_short || self.gap.is_some() || self.next.is_some();
        let is_paged = contract.paging() == Paging::Offset && shown > 0 && self.gap.is_none();
        let keeping = keeping.only_if(!cut.is_empty());
        let next_offset = if keeping.is_kept() && contract.keep == Keep::Head {
            Some(cut.start as u64)
        } else {
            (has_more && is_paged).then_some(end)
        };
        let cursor = context.window.cursor.as_ref();
        let next_cursor = cursor.and_then(|cursor| self.next_cursor(cursor, &cut));
        let next_cursor = next_cursor.map(|cursor| cursor.encode(end));
        let notice = wording::truncated([
            has_more.then(|| wording::text_cut(shown, total, contract.keep)),
            context.source_cut(&self.remarks),
            left_out.map(str::to_owned),
            keeping.sentence(cut.start),
            (has_more && !keeping.is_kept())
                .then(|| how_to_go_on(next_offset, next_cursor.as_deref(), contract)),
        ]);
        let next = keeping
            .next_call(cut.start)
            .or_else(|| context.next_page(next_offset, next_cursor.as_deref()));
        let text = if contract.keep == Keep::Ends && !cut.is_empty() {
            [head, &wording::marker(self.source_len(cut)), tail].concat()
        } else {
            [head, tail].concat()
        };
        let total_bytes = if has_more || offset > 0 { total } else { None };
        let data = Data::Text { total_bytes, next_offset, next_cursor, text };
        let success = Success { keeping, ..context.success(notice, data, hint) };
        Some(success.then(next, Reason::Rest, context.max_bytes))
    }
}

fn how_to_go_on(
    next_offset: Option<u64>,
    next_cursor: Option<&str>,
    contract: &Contract,
) -> String {
    match (next_offset, next_cursor) {
        (Some(offset), _) => wording::rest(&Rest::Offset(offset), contract),
        (None, Some(cursor)) if contract.is_plain() => plain_wording::rest_at_cursor(cursor),
        (None, Some(_)) => wording::rest(&Rest::Cursor, contract),
        (None, None) => wording::rest(&Rest::Unreachable, contract),
    }
}

/// The start of the character that `offset` is inside of, or else `offset`.
fn character_start(source: &mut (impl Read + Seek), offset: u64) -> io::Result<u64> {
    let first = source.seek(SeekFrom::Start(offset.saturating_sub(3)))?;
    let mut bytes = Vec::new();
    source.take(offset - first + 3).read_to_end(&mut bytes)?;
    let reaches_offset = |start: &u64| {
        let chunk =
            bytes.get((start - first) as usize..).and_then(|rest| rest.utf8_chunks().next());
        let character = chunk.and_then(|chunk| chunk.valid().chars().next());
        character.is_some_and(|character| start + character.len_utf8() as u64 > offset)
    };
    Ok((first..offset).find(reaches_offset).unwrap_or(offset))
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let this = self.redacted();
        let text = PASS.with_borrow_mut(|pass| match pass {
            None => this.marked(usize::MAX, Keep::Head),
            Some(Pass::Write { share, keep }) => this.marked(*share, *keep),
            Some(Pass::Keep(apart)) => {
                apart.has_gap |= this.is_partial();
                let text = match this.beyond() {
                    0 => Cow::Borrowed(this.as_str()),
                    _ => this.marked(usize::MAX, Keep::Head),
                };
                apart.take(&text).map_or(text, Cow::Owned)
            }
            Some(Pass::Measure { limit, found }) => {
                found.sizes.push(this.marked_size(*limit));
                found.has_gap |= this.is_partial();
                if found.hint.is_none() {
                    found.hint.clone_from(&this.remarks.hint);
                }
                Cow::Borrowed("")
            }
        });
        serializer.serialize_str(&text)
    }
}

/// From a string, so that the type of an upstream's answer can have a `Text` field.
impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::new)
    }
}

impl JsonSchema for Text {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

macro_rules! texts {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ToolOutput for $type {
            const OUTPUT: Output = Output::new(OutputKind::Text, None);
            const ERASE: fn(Self) -> Returned = |text| {
                let text: Text = text.into();
                Returned::value(move |context| text.shape(context))
            };
        }
    )*};
}

texts!(Text, String, &str);

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: Contract = Contract::example(OutputKind::Text);

    #[test]
    fn the_pages_of_a_text_fit_and_make_up_the_whole() {
        let text = Text::new("say \"é\"\t".repeat(200));
        let mut read = String::new();
        let mut next = Some(0);
        while let Some(offset) = next {
            let page = text.shape(&ReplyContext::example(&TEXT, Window::new(offset, 0))).unwrap();
            assert!(page.to_text().len() <= TEXT.max_bytes);
            let Data::Text { text, next_offset, .. } = page.data else { panic!("{page:?}") };
            read.push_str(&text);
            next = next_offset;
        }
        assert_eq!(read, text.as_str());
    }

    #[test]
    fn a_gap_that_is_cut_out_is_counted_in_the_new_marker() {
        let text = Text::with_gap(&"a".repeat(50), 1_000, &"b".repeat(50));
        assert_eq!(text.marked(MAX_MARKER + 4, Keep::Ends), "aa[...1096 bytes cut...]bb");
    }

    #[test]
    fn reading_starts_at_a_whole_character_and_keeps_the_offsets_of_the_source() {
        let source = io::Cursor::new(b"a\xC3\xA9\xFFz");
        let text = Text::read(source, &Window::new(2, 100)).unwrap();
        assert_eq!(text.as_str(), "é?z");
        assert_eq!(text.start, Some(1));
    }
}
