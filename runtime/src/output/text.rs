//! `String`, and `Text`, which can also shrink inside other data.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::envelope::{Frame, Head, quoted};
use super::items::{PASS, Pass};
use super::shorten::{excess, size};
use super::{Remarks, Returned, Shaped, ToolOutput, Window, remarks};
use crate::contract::{Keep, Output, OutputKind, Paging};
use crate::reply::Reply;
use crate::wording::{self, MAX_MARKER, Rest};

/// Text that shrinks to fit.
///
/// As a field of a [`Json`](crate::Json) value, of a list item or of a [`Batch`](crate::Batch)
/// result, it is cut with a marker when the reply would be too large, where a `String` would push
/// out its neighbours. Several share the room fairly. `truncate(keep = ..)` says which part stays.
///
/// Returned by itself, it is a `String` that can carry a hint, or be read page by page from a file.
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
    /// A marker in `text`, and the number of bytes that it stands for.
    gap: Option<(Range<usize>, u64)>,
    /// Where it begins in the source, if that may not be the window's offset.
    start: Option<u64>,
    total: Option<u64>,
    remarks: Remarks,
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

    remarks!();

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Text whose middle, of `missing` bytes, was never kept.
    pub(crate) fn with_gap(head: &str, missing: u64, tail: &str) -> Self {
        let marker = wording::marker(missing);
        let gap = Some((head.len()..head.len() + marker.len(), missing));
        Self { gap, ..Self::new([head, &marker, tail].concat()) }
    }

    /// The bytes of the source that come after this text.
    fn beyond(&self) -> u64 {
        self.total.unwrap_or(0).saturating_sub(self.source_len(0..self.text.len()))
    }

    /// The bytes of the source that `part` stands for.
    fn source_len(&self, part: Range<usize>) -> u64 {
        match &self.gap {
            Some((marker, missing)) if part.start <= marker.start && marker.end <= part.end => {
                (part.len() - marker.len()) as u64 + missing
            }
            _ => part.len() as u64,
        }
    }

    /// The part to remove from `start` on, so that the rest fits `room` and no marker is split.
    fn excess(&self, start: usize, room: usize, keep: Keep) -> Range<usize> {
        let cut = excess(&self.text[start..], room, keep);
        let cut = start + cut.start..start + cut.end;
        match &self.gap {
            Some((marker, _)) if cut.start < marker.end && marker.start < cut.end => {
                cut.start.min(marker.start).max(start)..cut.end.max(marker.end)
            }
            _ => cut,
        }
    }

    /// As a field: in at most `share` bytes, with a marker wherever something is missing.
    fn marked(&self, share: usize, keep: Keep) -> Cow<'_, str> {
        let end = self.text.len();
        if self.marked_size(share) <= share {
            return match self.beyond() {
                0 => Cow::Borrowed(&self.text),
                beyond => Cow::Owned(self.text.clone() + &wording::marker(beyond)),
            };
        }
        // The tail of a part is not the tail of the source.
        let keep = if self.beyond() > 0 { Keep::Head } else { keep };
        let cut = self.excess(0, share.saturating_sub(MAX_MARKER), keep);
        let marker = wording::marker(self.source_len(cut.clone()) + self.beyond());
        Cow::Owned([&self.text[..cut.start], &marker, &self.text[cut.end..end]].concat())
    }

    fn marked_size(&self, limit: usize) -> usize {
        size(&self.text, limit) + if self.beyond() > 0 { MAX_MARKER } else { 0 }
    }

    fn shape(&self, frame: &Frame) -> Shaped {
        let (contract, asked) = (frame.contract, frame.window.offset);
        // `start` is where the page begins in `text`, and `offset` where that is in the source.
        let (start, offset, total) = if contract.takes_window() {
            (0, self.start.unwrap_or(asked), self.total)
        } else {
            let asked = usize::try_from(asked).unwrap_or(usize::MAX).min(self.text.len());
            let start = (0..=asked).rfind(|at| self.text.is_char_boundary(*at)).unwrap_or(0);
            (start, start as u64, self.total.or(Some(self.source_len(0..self.text.len()))))
        };
        let hint = match total {
            Some(total) if asked > 0 && asked >= total => Some(wording::past_the_end(total)),
            _ if offset != asked => Some(wording::offset_moved(offset)),
            _ => None,
        };
        let tail = frame.tail("", [hint.as_deref(), self.remarks.hint.as_deref()]);
        let page = Extent { start, offset, total };

        // The notice's size depends on the cut, so the room shrinks until both fit.
        let mut room = frame.max_bytes;
        loop {
            let reply = self.page(frame, &page, room).map(|reply| reply + &tail);
            let reply = reply.ok_or_else(|| wording::output_too_large(contract.max_bytes))?;
            match reply.len().saturating_sub(frame.max_bytes) {
                0 => return Ok(Reply::success(reply)),
                over => room = room.min(size(&self.text[start..], room)).saturating_sub(over),
            }
        }
    }

    /// The reply up to its tail, with at most `room` bytes of text. `None` if none of it fits.
    fn page(&self, frame: &Frame, extent: &Extent, room: usize) -> Option<String> {
        let (contract, Extent { start, offset, total }) = (frame.contract, *extent);
        let cut = self.excess(start, room, contract.keep);
        let (head, tail) = (&self.text[start..cut.start], &self.text[cut.end..]);
        let shown = head.len() + tail.len();
        if shown == 0 && (room == 0 || !cut.is_empty()) {
            return None;
        }
        let is_short = total.is_some_and(|total| offset + (shown as u64) < total);
        let has_more = !cut.is_empty() || is_short || self.gap.is_some();
        let is_paged = contract.paging() == Paging::Offset && shown > 0 && self.gap.is_none();
        let next = (has_more && is_paged).then_some(offset + shown as u64);
        let notice = wording::truncated([
            has_more.then(|| wording::text_cut(shown, total, contract.keep)),
            frame.source_cut(&self.remarks),
            has_more
                .then(|| wording::rest(&next.map_or(Rest::Unreachable, Rest::Offset), contract)),
        ]);
        let text = match contract.keep {
            Keep::Ends if !cut.is_empty() => {
                quoted(&[head, &wording::marker(self.source_len(cut)), tail].concat())
            }
            _ if tail.is_empty() => quoted(head),
            _ => quoted(&[head, tail].concat()),
        };
        let envelope = Head::new(notice.is_none(), notice.as_deref())
            .optional("total_bytes", total.filter(|_| has_more || offset > 0))
            .optional("next_offset", next);
        Some(envelope.open("text", &text))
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

#[derive(Clone, Copy)]
struct Extent {
    start: usize,
    offset: u64,
    total: Option<u64>,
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
        let text = PASS.with_borrow_mut(|pass| match pass {
            None => self.marked(usize::MAX, Keep::Head),
            Some(Pass::Write { share, keep }) => self.marked(*share, *keep),
            Some(Pass::Measure { sizes, limit, has_gap, hint }) => {
                *hint = hint.take().or_else(|| self.remarks.hint.clone());
                sizes.push(self.marked_size(*limit));
                *has_gap |= self.gap.is_some() || self.beyond() > 0 || self.remarks.cut.is_some();
                Cow::Borrowed("")
            }
        });
        serializer.serialize_str(&text)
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
                Returned::ready(move |frame| text.shape(frame))
            };
        }
    )*};
}

texts!(Text, String, &str);
