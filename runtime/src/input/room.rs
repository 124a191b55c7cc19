//! What one check may still build: values that it reads from JSON text, and its own notes and copies.
//!
//! Small arguments can make much of these. A kept value has a path, which repeats every key above
//! it, and an untagged enum inside another copies what that has copied.

use super::Check;
use super::size::SizeLimits;
use super::weight::Weight;

/// The memory for the arguments' tree and the check together. It holds the largest tree twice.
const BYTES: usize = 41_000_000;

/// What a limit above its default adds to that, for each value and for each byte.
const BYTES_PER_VALUE: usize = 400;
const BYTES_PER_BYTE: usize = 8;

/// The memory that a note takes, apart from its text.
pub(super) const NOTE_BYTES: usize = 120;

/// How many copies of a kept value's text there are at once, when it goes into a call's identity.
pub(super) const TEXT_COPIES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Room {
    /// What the arguments have left of the limit on values.
    pub values: usize,
    pub bytes: usize,
}

impl Room {
    #[inline]
    pub(super) fn within(limits: SizeLimits) -> Self {
        let default = SizeLimits::default();
        let for_values =
            limits.values.saturating_sub(default.values).saturating_mul(BYTES_PER_VALUE);
        let for_text = limits.bytes.saturating_sub(default.bytes).saturating_mul(BYTES_PER_BYTE);
        Self {
            values: limits.values,
            bytes: BYTES.saturating_add(for_values).saturating_add(for_text),
        }
    }

    /// What is left beside a tree of this weight.
    pub(super) fn beside(self, tree: Weight) -> Self {
        self.less(Self { values: tree.values, bytes: tree.memory() })
    }

    pub(super) fn less(self, other: Self) -> Self {
        Self {
            values: self.values.saturating_sub(other.values),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

impl Check<'_> {
    /// Takes `bytes` from the room. Once that has failed, so has the check, whatever else it finds.
    #[inline]
    pub(super) fn reserve(&mut self, bytes: usize) -> Option<()> {
        self.is_out_of_room |= bytes > self.room.bytes;
        if self.is_out_of_room {
            return None;
        }
        self.room.bytes -= bytes;
        Some(())
    }
}
