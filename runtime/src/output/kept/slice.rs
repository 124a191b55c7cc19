//! A part of a kept result.

use super::Form;

/// Whole characters, from a range of bytes that may have split one at either end.
pub(crate) struct Slice {
    /// The offset of `text` in the result.
    start: u64,
    pub(super) text: String,
}

impl Slice {
    /// `bytes` are those at `start` of a result. `None` if they are not UTF-8.
    pub(crate) fn new(start: u64, mut bytes: Vec<u8>, form: &Form) -> Option<Self> {
        let is_last = start + bytes.len() as u64 == form.len;
        let split = bytes.iter().take(3).take_while(|byte| *byte & 0xC0 == 0x80).count();
        bytes.drain(..split);
        if let Err(error) = str::from_utf8(&bytes)
            && error.error_len().is_none()
            && !is_last
        {
            bytes.truncate(error.valid_up_to());
        }
        Some(Self { start: start + split as u64, text: String::from_utf8(bytes).ok()? })
    }

    /// The index in `text` of the character that has the byte at `offset`, or of the nearest end.
    pub(super) fn index_of(&self, offset: u64) -> usize {
        let index = offset.saturating_sub(self.start).min(self.text.len() as u64) as usize;
        (0..=index).rfind(|index| self.text.is_char_boundary(*index)).unwrap_or(0)
    }

    pub(super) fn offset_of(&self, index: usize) -> u64 {
        self.start + index as u64
    }

    #[cfg(test)]
    pub(super) fn of(text: &str, range: std::ops::Range<u64>) -> Self {
        let bytes = text.as_bytes()[range.start as usize..range.end as usize].to_vec();
        Self::new(range.start, bytes, &Form::example(text)).unwrap()
    }
}
