//! Values written side by side into a budget of bytes.
//!
//! A value is written once with its [`Text`](super::Text)s empty, which gives its fixed size and
//! theirs. Only a value that has such texts is written again, when their share is known.

use std::cell::RefCell;
use std::io;

use serde::Serialize;

use super::checked::Checked;
use super::shorten::fair_share;
use crate::contract::Keep;
use crate::failure::Failure;
use crate::wording::{self, MAX_MARKER};

/// `Serialize`, usable behind a pointer.
pub(super) trait Encode {
    fn encode(&self, sink: &mut Sink<'_>) -> serde_json::Result<()>;
}

impl<T: Serialize> Encode for T {
    fn encode(&self, sink: &mut Sink<'_>) -> serde_json::Result<()> {
        serde_json::to_writer(sink, &Checked(self, 0))
    }
}

/// A value that is borrowed from a list, or was pulled from a source.
pub(super) trait Item {
    fn as_encode(&self) -> &dyn Encode;
}

impl Item for &dyn Encode {
    fn as_encode(&self) -> &dyn Encode {
        *self
    }
}

impl Item for Box<dyn Encode + Send> {
    fn as_encode(&self) -> &dyn Encode {
        &**self
    }
}

/// Fails at the first byte too many, so that a huge value costs no more than one that just fits.
pub(super) struct Sink<'a> {
    bytes: &'a mut Vec<u8>,
    limit: usize,
}

impl io::Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.bytes.len() + bytes.len() > self.limit {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What a `Text` does when it is serialized. serde has no other way to tell it.
pub(super) enum Pass {
    Measure { sizes: Vec<usize>, limit: usize, has_gap: bool, hint: Option<String> },
    Write { share: usize, keep: Keep },
}

thread_local! {
    pub(super) static PASS: RefCell<Option<Pass>> = const { RefCell::new(None) };
}

/// Whether the value fitted, and the pass as the texts left it.
fn encode(
    item: &dyn Encode,
    mut sink: Sink<'_>,
    pass: Pass,
) -> Result<(bool, Option<Pass>), Failure> {
    struct EndPass;
    impl Drop for EndPass {
        fn drop(&mut self) {
            PASS.set(None);
        }
    }
    let _even_on_panic = EndPass;
    PASS.set(Some(pass));
    match item.encode(&mut sink) {
        Err(error) if !error.is_io() => Err(wording::output_invalid(&error)),
        result => Ok((result.is_ok(), PASS.take())),
    }
}

#[derive(PartialEq)]
pub(super) enum Pushed {
    Kept,
    NoRoom,
    /// It would not fit even alone.
    TooLarge,
}

pub(super) struct Items<S> {
    room: usize,
    keep: Keep,
    /// An item is left out rather than have texts shrink below this.
    floor: usize,
    /// Each item with its texts empty, and a comma.
    bytes: Vec<u8>,
    entries: Vec<Entry<S>>,
}

struct Entry<S> {
    end: usize,
    /// The size of all texts up to here, each at most `floor`.
    floors: usize,
    texts: Option<Texts<S>>,
}

struct Texts<S> {
    item: S,
    sizes: Vec<usize>,
    has_gap: bool,
    hint: Option<String>,
}

impl<S: Item> Items<S> {
    pub(super) fn new(room: usize, keep: Keep, floor: usize) -> Self {
        let bytes = Vec::with_capacity(room.min(1024));
        Self { room, keep, floor: floor.max(MAX_MARKER), bytes, entries: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn push(&mut self, item: S) -> Result<Pushed, Failure> {
        let start = self.bytes.len();
        let sink = Sink { bytes: &mut self.bytes, limit: start.saturating_add(self.room) };
        let pass =
            Pass::Measure { sizes: Vec::new(), limit: self.room, has_gap: false, hint: None };
        let encoded =
            encode(item.as_encode(), sink, pass).inspect_err(|_| self.bytes.truncate(start))?;
        let (true, Some(Pass::Measure { sizes, has_gap, hint, .. })) = encoded else {
            self.bytes.truncate(start);
            return Ok(Pushed::TooLarge);
        };
        let alone = self.bytes.len() - start + capped(&sizes, MAX_MARKER);
        let floors = self.entries.last().map_or(0, |last| last.floors) + capped(&sizes, self.floor);
        if alone > self.room || (start > 0 && self.bytes.len() + floors > self.room) {
            self.bytes.truncate(start);
            return Ok(if alone > self.room { Pushed::TooLarge } else { Pushed::NoRoom });
        }
        self.bytes.push(b',');
        let texts = (!sizes.is_empty()).then_some(Texts { item, sizes, has_gap, hint });
        self.entries.push(Entry { end: self.bytes.len(), floors, texts });
        Ok(Pushed::Kept)
    }

    pub(super) fn pop(&mut self) -> bool {
        let popped = self.entries.pop().is_some();
        self.bytes.truncate(self.entries.last().map_or(0, |last| last.end));
        popped
    }

    /// The items between `head` and `tail`, if that can be done in `max` bytes. `head` is told
    /// whether texts are shortened, as its notice must say so, and `tail` gets their first hint.
    pub(super) fn enclose(
        &self,
        max: usize,
        head: impl Fn(bool) -> String,
        tail: impl Fn(Option<&str>) -> String,
    ) -> Result<Option<String>, Failure> {
        let texts = || self.entries.iter().filter_map(|entry| entry.texts.as_ref());
        let sizes: Vec<_> = texts().flat_map(|texts| &texts.sizes).copied().collect();
        let tail = tail(texts().find_map(|texts| texts.hint.as_deref()));
        let fixed = self.bytes.len().saturating_sub(1) + tail.len();

        let mut text = head(false);
        let mut share = usize::MAX;
        if texts().any(|texts| texts.has_gap) || text.len() + fixed + capped(&sizes, share) > max {
            if sizes.is_empty() {
                return Ok(None);
            }
            text = head(true);
            let floor = if self.len() > 1 { self.floor } else { MAX_MARKER };
            match max.checked_sub(text.len() + fixed) {
                Some(room) if room >= capped(&sizes, floor) => share = fair_share(sizes, room),
                _ => return Ok(None),
            }
        }
        let mut bytes = text.into_bytes();
        bytes.reserve(fixed + 1);
        if !self.write(&mut bytes, share, max.saturating_sub(tail.len()))? {
            return Ok(None);
        }
        bytes.extend_from_slice(tail.as_bytes());
        Ok(String::from_utf8(bytes).ok())
    }

    fn write(&self, bytes: &mut Vec<u8>, share: usize, limit: usize) -> Result<bool, Failure> {
        let mut start = 0;
        for Entry { end, texts, .. } in &self.entries {
            if start > 0 {
                bytes.push(b',');
            }
            if let Some(Texts { item, .. }) = texts {
                let pass = Pass::Write { share, keep: self.keep };
                if !encode(item.as_encode(), Sink { bytes, limit }, pass)?.0 {
                    return Ok(false);
                }
            } else {
                bytes.extend_from_slice(&self.bytes[start..end - 1]);
            }
            start = *end;
        }
        Ok(bytes.len() <= limit)
    }
}

fn capped(sizes: &[usize], cap: usize) -> usize {
    sizes.iter().map(|size| cap.min(*size)).sum()
}
