//! Serializing values one after another into a budget of bytes.
//!
//! A value is first written with its [`Text`](super::Text) fields empty, which measures both the
//! rest of it and them. Only a value that has such fields is written again, once it is known how
//! much room each of them gets.

use std::cell::RefCell;
use std::io;

use serde::Serialize;
use serde_json::Serializer;

use super::LargeIntegers;
use super::integer_search::{Detector, Locator};
use super::json_text::Measured;
use super::kept::TextsApart;
use super::shorten::fair_share;
use super::validating::Validating;
use super::wording::{self, MAX_MARKER};
use crate::contract::{Failure, Keep};

/// `Serialize`, usable behind a pointer.
pub(crate) trait Encode {
    fn encode(&self, sink: &mut Sink<'_>) -> serde_json::Result<()>;

    fn locate_integers(&self, locator: &mut Locator) -> serde_json::Result<()>;
}

impl<T: Serialize> Encode for T {
    fn encode(&self, sink: &mut Sink<'_>) -> serde_json::Result<()> {
        let mut may_have_any = false;
        let detector = Detector { may_have_any: &mut may_have_any };
        Validating::new(self).serialize(&mut Serializer::with_formatter(&mut *sink, detector))?;
        sink.may_have_large_integers = may_have_any;
        Ok(())
    }

    fn locate_integers(&self, locator: &mut Locator) -> serde_json::Result<()> {
        self.serialize(&mut Serializer::with_formatter(io::sink(), locator))
    }
}

/// A value that is borrowed from a list, or was pulled from a source.
pub(crate) trait Item {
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

/// A writer that fails at the first byte too many, so that a huge value costs no more than one
/// that just fits.
pub(crate) struct Sink<'a> {
    bytes: &'a mut Vec<u8>,
    limit: usize,
    may_have_large_integers: bool,
}

impl<'a> Sink<'a> {
    fn new(bytes: &'a mut Vec<u8>, limit: usize) -> Self {
        Self { bytes, limit, may_have_large_integers: false }
    }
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

/// What a `Text` is to do when it is serialized.
pub(super) enum Pass {
    /// Write nothing, and add to `found`. A size past `limit` need not be exact.
    Measure { limit: usize, found: Texts },
    /// Write at most `share` bytes.
    Write { share: usize, keep: Keep },
    /// Write all of it, or have it set apart, for a result that is kept.
    Keep(TextsApart),
}

/// The `Text` fields of one value.
#[derive(Default)]
pub(super) struct Texts {
    pub sizes: Vec<usize>,
    /// Whether any of them is missing a part, even before it is shortened.
    pub has_gap: bool,
    /// The first hint that any of them has.
    pub hint: Option<String>,
}

thread_local! {
    /// Set while a value is serialized. serde has no other way to tell a field something.
    pub(super) static PASS: RefCell<Option<Pass>> = const { RefCell::new(None) };
}

/// Runs `serialize`. It gives the pass back as the texts left it, or `None` if the sink filled up.
fn in_pass(
    pass: Pass,
    serialize: impl FnOnce() -> serde_json::Result<()>,
) -> Result<Option<Pass>, Failure> {
    struct EndPass;
    impl Drop for EndPass {
        fn drop(&mut self) {
            PASS.set(None);
        }
    }
    let _even_on_panic = EndPass;
    PASS.set(Some(pass));
    match serialize() {
        Ok(()) => Ok(PASS.take()),
        Err(error) if error.is_io() => Ok(None),
        Err(error) => Err(wording::output_invalid(&error)),
    }
}

/// The large integers of `item`, as far as a reply of `room` bytes could list them.
fn locate_integers(item: &dyn Encode, room: usize) -> Result<LargeIntegers, Failure> {
    let mut locator = Locator::new(room);
    let without_texts = Pass::Measure { limit: 0, found: Texts::default() };
    in_pass(without_texts, || item.locate_integers(&mut locator))?;
    Ok(locator.into_found())
}

/// The JSON of `item` in one `pass`, and that pass. `None` if it is past `limit`, or is no JSON.
pub(super) fn write_whole(item: &dyn Encode, limit: usize, pass: Pass) -> Option<(String, Pass)> {
    let mut bytes = Vec::new();
    let pass = in_pass(pass, || item.encode(&mut Sink::new(&mut bytes, limit))).ok()??;
    Some((String::from_utf8(bytes).ok()?, pass))
}

#[derive(Debug, PartialEq)]
pub(super) enum Pushed {
    Kept,
    NoRoom,
    /// It would not fit even alone.
    TooLarge,
}

/// The values that are to go in one reply.
pub(super) struct Items<S> {
    room: usize,
    keep: Keep,
    /// An item is left out rather than have texts shrink below this.
    floor: usize,
    /// Each item with its texts empty, and a comma after it.
    bytes: Vec<u8>,
    entries: Vec<Entry<S>>,
    /// The index of each item that has large integers, with those.
    integers: Vec<(usize, LargeIntegers)>,
}

struct Entry<S> {
    /// Where the item's comma ends in `bytes`.
    end: usize,
    /// The room that this item and all before it need for the digits of their large integers, and
    /// for their texts if each is cut to `floor`.
    floors: usize,
    /// The item itself is kept only if it has texts, and so must be written again.
    with_texts: Option<(S, Texts)>,
}

/// Items as they go in a reply.
pub(super) struct Written {
    /// Their JSON, with commas between.
    pub json: String,
    /// Whether a text in them lacks a part, which the reply must then say.
    pub is_shortened: bool,
}

impl<S: Item> Items<S> {
    pub(super) fn new(room: usize, keep: Keep, floor: usize) -> Self {
        let bytes = Vec::with_capacity(room.min(1024));
        Self {
            room,
            keep,
            floor: floor.max(MAX_MARKER),
            bytes,
            entries: Vec::new(),
            integers: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn push(&mut self, item: S) -> Result<Pushed, Failure> {
        let start = self.bytes.len();
        let pushed = self.try_push(item, start);
        if !matches!(pushed, Ok(Pushed::Kept)) {
            self.bytes.truncate(start);
        }
        pushed
    }

    fn try_push(&mut self, item: S, start: usize) -> Result<Pushed, Failure> {
        let mut sink = Sink::new(&mut self.bytes, start.saturating_add(self.room));
        let pass = Pass::Measure { limit: self.room, found: Texts::default() };
        let measured = in_pass(pass, || item.as_encode().encode(&mut sink))?;
        let Some(Pass::Measure { found: texts, .. }) = measured else {
            return Ok(Pushed::TooLarge);
        };
        let integers = if sink.may_have_large_integers {
            locate_integers(item.as_encode(), self.room)?
        } else {
            LargeIntegers::default()
        };
        if self.bytes.len() - start + total_if_cut_to(MAX_MARKER, &texts.sizes) > self.room {
            return Ok(Pushed::TooLarge);
        }
        let earlier_floors = self.entries.last().map_or(0, |last| last.floors);
        let floors =
            earlier_floors + total_if_cut_to(self.floor, &texts.sizes) + integers.entries_size();
        if start > 0 && self.bytes.len() + floors > self.room {
            return Ok(Pushed::NoRoom);
        }
        self.bytes.push(b',');
        if !integers.is_empty() {
            self.integers.push((self.entries.len(), integers));
        }
        let with_texts = if texts.sizes.is_empty() { None } else { Some((item, texts)) };
        self.entries.push(Entry { end: self.bytes.len(), floors, with_texts });
        Ok(Pushed::Kept)
    }

    /// Takes the last item out again. `false` if there is none.
    pub(super) fn pop(&mut self) -> bool {
        let popped = self.entries.pop().is_some();
        self.bytes.truncate(self.entries.last().map_or(0, |last| last.end));
        self.integers.pop_if(|(index, _)| *index == self.entries.len());
        popped
    }

    /// The large integers of the items. `pointer` gives the place of the item with an index.
    pub(super) fn large_integers(&self, pointer: impl Fn(usize) -> String) -> LargeIntegers {
        let mut all = LargeIntegers::default();
        for (index, integers) in &self.integers {
            all.add(&pointer(*index), integers);
        }
        all
    }

    /// The first hint that a text in the items has.
    pub(super) fn hint(&self) -> Option<&str> {
        self.texts().find_map(|texts| texts.hint.as_deref())
    }

    /// What `wrap` makes of the items, if their texts can be shortened so that it fits `max`.
    ///
    /// `wrap` is first called without the items, to see how much room it needs for itself.
    pub(super) fn enclose<T: Measured>(
        &self,
        max: usize,
        wrap: impl Fn(Written) -> T,
    ) -> Result<Option<T>, Failure> {
        let overhead = |is_shortened| wrap(Written { json: String::new(), is_shortened }).size();
        Ok(self.write(max, overhead)?.map(&wrap))
    }

    /// The items, if they fit `max` beside `overhead`, which depends on whether they are shortened.
    pub(super) fn write(
        &self,
        max: usize,
        overhead: impl Fn(bool) -> usize,
    ) -> Result<Option<Written>, Failure> {
        let sizes: Vec<_> = self.texts().flat_map(|texts| &texts.sizes).copied().collect();
        let without_texts = self.bytes.len().saturating_sub(1);

        let has_gap = self.texts().any(|texts| texts.has_gap);
        if !has_gap
            && let Some(room) = max.checked_sub(overhead(false))
            && without_texts + sizes.iter().sum::<usize>() <= room
        {
            let json = self.write_with_share(usize::MAX, room)?;
            return Ok(json.map(|json| Written { json, is_shortened: false }));
        }
        if sizes.is_empty() {
            return Ok(None);
        }

        let room = max.saturating_sub(overhead(true));
        let floor = if self.len() > 1 { self.floor } else { MAX_MARKER };
        if without_texts + total_if_cut_to(floor, &sizes) > room {
            return Ok(None);
        }
        let json = self.write_with_share(fair_share(sizes, room - without_texts), room)?;
        Ok(json.map(|json| Written { json, is_shortened: true }))
    }

    fn write_with_share(&self, share: usize, limit: usize) -> Result<Option<String>, Failure> {
        let mut bytes = Vec::with_capacity(self.bytes.len() + "[]".len());
        let mut start = 0;
        for Entry { end, with_texts, .. } in &self.entries {
            if start > 0 {
                bytes.push(b',');
            }
            if let Some((item, _)) = with_texts {
                let mut sink = Sink::new(&mut bytes, limit);
                let pass = Pass::Write { share, keep: self.keep };
                if in_pass(pass, || item.as_encode().encode(&mut sink))?.is_none() {
                    return Ok(None);
                }
            } else {
                bytes.extend_from_slice(&self.bytes[start..end - 1]);
            }
            start = *end;
        }
        if bytes.len() > limit {
            return Ok(None);
        }
        Ok(String::from_utf8(bytes).ok())
    }

    fn texts(&self) -> impl Iterator<Item = &Texts> {
        self.entries.iter().filter_map(|entry| entry.with_texts.as_ref()).map(|(_, texts)| texts)
    }
}

fn total_if_cut_to(cap: usize, sizes: &[usize]) -> usize {
    sizes.iter().map(|size| cap.min(*size)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::Text;

    #[test]
    fn an_item_that_does_not_fit_leaves_nothing_behind() {
        let mut items = Items::<&dyn Encode>::new(10, Keep::Head, 0);
        assert_eq!(items.push(&"abc").unwrap(), Pushed::Kept);
        assert_eq!(items.push(&"much too long").unwrap(), Pushed::TooLarge);
        assert_eq!(items.push(&"defg").unwrap(), Pushed::NoRoom);
        assert_eq!(items.push(&12).unwrap(), Pushed::Kept);
        assert_eq!(items.write(10, |_| 2).unwrap().unwrap().json, r#""abc",12"#);
        assert!(items.write(10, |_| 3).unwrap().is_none());
    }

    #[test]
    fn no_items_fit_only_if_the_overhead_does() {
        let items = Items::<&dyn Encode>::new(10, Keep::Head, 0);
        assert!(items.write(10, |_| 10).unwrap().is_some());
        assert!(items.write(10, |_| 11).unwrap().is_none());
    }

    #[test]
    fn a_long_text_shrinks_and_a_short_one_stays() {
        let pair = (Text::new("short"), Text::new("x".repeat(1_000)));
        let mut items = Items::<&dyn Encode>::new(60, Keep::Head, 0);
        items.push(&pair).unwrap();
        let written = items.write(60, |_| 0).unwrap().unwrap();
        assert!(written.is_shortened);
        assert_eq!(written.json, r#"["short","xxxxxxxxxx[...990 bytes cut...]"]"#);
    }
}
