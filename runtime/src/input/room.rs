//! What one check may still build: values that it reads from JSON text, and its own notes and copies.
//!
//! Small arguments can make much of these. A kept value has a path, which repeats every key above
//! it, and an untagged enum inside another copies what that has copied.

use super::Check;
use super::size::SizeLimits;
use super::weight::VALUE_BYTES;

/// However low the limits are set, a tool's own defaults must fit.
const MIN_BYTES: usize = 1 << 20;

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
    /// With the default limits, about 32 MB.
    #[inline]
    pub(super) fn within(limits: SizeLimits) -> Self {
        let for_values = limits.values.saturating_mul(VALUE_BYTES);
        let for_text = limits.bytes.saturating_mul(TEXT_COPIES + 1);
        Self { values: limits.values, bytes: for_values.saturating_add(for_text).max(MIN_BYTES) }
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
