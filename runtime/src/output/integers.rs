//! Integers that JavaScript would round, and their digits as text.
//!
//! Such an integer stays a number in its place, as the output schema promises. The reply also has
//! it as a string in `exact_integers`, under the JSON Pointer of that place.

use serde_json::Value;

use super::json_text::{Measured, Object};
use super::{Secrets, Success, wording};
use crate::contract::Failure;
use crate::contract::text::SECRET;

/// The name of the member, in a success and among the facts of an error.
pub(super) const EXACT_INTEGERS: &str = "exact_integers";

/// The integers in some data that are past ±(2^53 - 1), in the order of their writing.
#[derive(Clone, Debug, Default)]
pub(crate) struct LargeIntegers {
    listed: Vec<LargeInteger>,
    /// Whether there are others, for which there is no room.
    has_unlisted: bool,
}

#[derive(Clone, Debug)]
struct LargeInteger {
    pointer: String,
    digits: String,
}

impl LargeIntegers {
    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty() && !self.has_unlisted
    }

    pub(super) fn has_unlisted(&self) -> bool {
        self.has_unlisted
    }

    pub(super) fn push(&mut self, pointer: String, digits: &str) {
        self.listed.push(LargeInteger { pointer, digits: digits.to_owned() });
    }

    pub(super) fn note_unlisted(&mut self) {
        self.has_unlisted = true;
    }

    /// Adds those of a value that is at `pointer`.
    pub(super) fn add(&mut self, pointer: &str, of_value: &Self) {
        for integer in &of_value.listed {
            self.push([pointer, &integer.pointer].concat(), &integer.digits);
        }
        self.has_unlisted |= of_value.has_unlisted;
    }

    /// The same integers, once their value has been put at `pointer`.
    pub(super) fn under(&self, pointer: &str) -> Self {
        let mut moved = Self::default();
        moved.add(pointer, self);
        moved
    }

    /// Removes those that are a secret, or are under a key that has one.
    pub(super) fn remove_secrets(&mut self, secrets: &Secrets) {
        self.listed.retain(|LargeInteger { pointer, digits }| {
            let keys = pointer.replace("~1", "/").replace("~0", "~");
            secrets.redact(digits) != SECRET && secrets.redact(&keys) == keys
        });
    }

    /// The least that they add to `exact_integers`.
    pub(super) fn entries_size(&self) -> usize {
        let sizes = self.listed.iter().map(|integer| integer.pointer.len() + integer.digits.len());
        sizes.sum::<usize>() + self.listed.len() * r#""":"","#.len()
    }

    /// The most that they add to a success, with their notice.
    pub(super) fn size(&self) -> usize {
        if self.is_empty() {
            return 0;
        }
        let notice = self.notice(None, true);
        let mut members = Object::new();
        members.add("notice", notice.as_str());
        members.add_if_some(EXACT_INTEGERS, self.to_object());
        members.size()
    }

    /// The value of `exact_integers`, if there is to be one.
    pub(super) fn to_object(&self) -> Option<Object<'_>> {
        if self.listed.is_empty() {
            return None;
        }
        let mut object = Object::new();
        for LargeInteger { pointer, digits } in &self.listed {
            object.add(pointer, digits.as_str());
        }
        Some(object)
    }

    /// A `Value` reads an integer of more than 64 bits as a float. This puts its digits there, as
    /// a string. `value` is what was at `pointer`.
    pub(super) fn restore(&self, pointer: &str, value: &mut Value) {
        for integer in &self.listed {
            if let Some(inside) = integer.pointer.strip_prefix(pointer)
                && let Some(number) = value.pointer_mut(inside)
                && number.is_f64()
            {
                *number = integer.digits.as_str().into();
            }
        }
    }

    /// What `attempt` makes with all of them or, if that does not fit, with as many as do.
    ///
    /// This is for data that cannot be made smaller, and would otherwise not be shown at all.
    pub(super) fn as_many_as_fit<T>(
        &self,
        attempt: impl Fn(&Self) -> Result<Option<T>, Failure>,
    ) -> Result<Option<T>, Failure> {
        let mut best = attempt(self)?;
        if best.is_some() {
            return Ok(best);
        }
        let mut counts = 0..self.listed.len();
        while !counts.is_empty() {
            let count = counts.start.midpoint(counts.end);
            let first = Self { listed: self.listed[..count].to_vec(), has_unlisted: true };
            if let Some(fitting) = attempt(&first)? {
                best = Some(fitting);
                counts.start = count + 1;
            } else {
                counts.end = count;
            }
        }
        Ok(best)
    }

    /// The notice of a success that had the notice `earlier` before it got these.
    fn notice(&self, earlier: Option<&str>, was_complete: bool) -> String {
        let is_first_cut = self.has_unlisted && was_complete;
        let warning = if self.has_unlisted {
            wording::LARGE_INTEGERS_NOT_ALL_LISTED
        } else {
            wording::LARGE_INTEGERS
        };
        let parts = [is_first_cut.then_some(wording::DIGITS_CUT), earlier, Some(warning)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl Success {
    /// Adds the large integers of its data, and their notice. It stays complete if all are listed.
    pub(super) fn with_integers(mut self, integers: &LargeIntegers) -> Self {
        if !integers.is_empty() {
            self.notice = Some(integers.notice(self.notice.as_deref(), self.is_complete));
            self.is_complete &= !integers.has_unlisted;
            self.integers = integers.clone();
        }
        self
    }
}
