//! An estimate of the memory that a message takes. As a tree, JSON can be 80 times its text.

use std::cell::Cell;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// The least that a map with a member allocates.
const OBJECT_BYTES: usize = 640;

const VALUE_BYTES: usize = size_of::<serde_json::Value>();

/// Adds up the text as a writer, and the tree around it as a formatter.
#[derive(Clone, Copy)]
struct Counter<'a>(&'a Cell<usize>);

pub(super) fn footprint(message: &impl Serialize) -> usize {
    let bytes = Cell::new(0);
    let counter = Counter(&bytes);
    _ = message.serialize(&mut Serializer::with_formatter(counter, counter));
    bytes.get()
}

impl Counter<'_> {
    fn add(self, bytes: usize) -> io::Result<()> {
        self.0.set(self.0.get().saturating_add(bytes));
        Ok(())
    }
}

impl Write for Counter<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.add(text.len())?;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Formatter for Counter<'_> {
    fn begin_object<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.add(OBJECT_BYTES)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.add(2 * VALUE_BYTES)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, _: &mut W, _: bool) -> io::Result<()> {
        self.add(VALUE_BYTES)
    }
}
