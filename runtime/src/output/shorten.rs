//! Where to cut text so that it takes a given number of bytes in a reply.

use std::ops::Range;

use crate::contract::Keep;

/// How far a cut moves to fall on a line end, at most.
const NEAR: usize = 200;

/// How many bytes `byte` takes in a JSON string.
const fn escaped(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0C => 2,
        0..0x20 => 6,
        _ => 1,
    }
}

/// How a text is written in a reply, which decides how many bytes it takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    /// As a JSON string, without the quotes.
    Json,
    Raw,
}

impl Encoding {
    /// The size of `text`. Past `limit`, any larger number.
    pub(super) fn size(self, text: &str, limit: usize) -> usize {
        if self == Self::Raw || text.len() > limit {
            return text.len();
        }
        text.bytes().map(escaped).sum()
    }

    fn bytes_within(self, bytes: impl ExactSizeIterator<Item = u8>, room: usize) -> usize {
        if self == Self::Raw {
            return bytes.len().min(room);
        }
        let mut used = 0;
        let fitting = bytes.take_while(|byte| {
            used += escaped(*byte);
            used <= room
        });
        fitting.count()
    }

    /// The end of the longest head that fits.
    pub(super) fn head_end(self, text: &str, room: usize) -> usize {
        let mut end = self.bytes_within(text.bytes(), room);
        if end == text.len() {
            return end;
        }
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        let near = &text.as_bytes()[end - NEAR.min(end / 4)..end];
        end - near.iter().rev().position(|byte| *byte == b'\n').unwrap_or(0)
    }

    /// The start of the longest tail that fits.
    pub(super) fn tail_start(self, text: &str, room: usize) -> usize {
        let mut start = text.len() - self.bytes_within(text.bytes().rev(), room);
        if start == 0 {
            return start;
        }
        while !text.is_char_boundary(start) {
            start += 1;
        }
        let near = &text.as_bytes()[start - 1..start + NEAR.min((text.len() - start) / 4)];
        start + near.iter().position(|byte| *byte == b'\n').unwrap_or(0)
    }

    /// The part to remove so that the rest fits `room`.
    pub(super) fn excess(self, text: &str, room: usize, keep: Keep) -> Range<usize> {
        match keep {
            Keep::Head => self.head_end(text, room)..text.len(),
            Keep::Tail => 0..self.tail_start(text, room),
            Keep::Ends => {
                let start = self.head_end(text, room / 2);
                let room_for_tail = room - self.size(&text[..start], room);
                start..start + self.tail_start(&text[start..], room_for_tail)
            }
        }
    }
}

/// The size to cut texts to, so that together they fit `room`. Short texts stay whole, and long
/// ones share what is left equally.
pub(super) fn fair_share(mut sizes: Vec<usize>, mut room: usize) -> usize {
    sizes.sort_unstable();
    for (done, size) in sizes.iter().enumerate() {
        let share = room / (sizes.len() - done);
        if *size > share {
            return share;
        }
        room -= size;
    }
    usize::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_is_that_which_serde_json_writes() {
        let text: String = ('\0'..='\u{ff}').collect();
        assert_eq!(
            Encoding::Json.size(&text, usize::MAX),
            serde_json::to_string(&text).unwrap().len() - 2
        );
    }

    #[test]
    fn a_cut_never_splits_a_character() {
        assert_eq!(Encoding::Json.excess("ééé", 3, Keep::Head), 2..6);
        assert_eq!(Encoding::Json.excess("ééé", 3, Keep::Tail), 0..4);
        assert_eq!(Encoding::Json.excess("ééé", 5, Keep::Ends), 2..4);
    }

    #[test]
    fn a_cut_moves_back_to_a_line_end_that_is_near() {
        let text = "the first line\nsecond";
        assert_eq!(&text[..Encoding::Json.head_end(text, 18)], "the first line\n");
    }

    #[test]
    fn short_texts_stay_whole_and_long_ones_share_the_rest() {
        assert_eq!(fair_share(vec![500, 10, 300], 210), 100);
        assert_eq!(fair_share(vec![10, 20], 30), usize::MAX);
    }
}
