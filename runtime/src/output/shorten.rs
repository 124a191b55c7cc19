//! Where to cut text so that it takes a given number of bytes as a JSON string.

use std::ops::Range;

use crate::contract::Keep;

/// How far a cut moves to fall on a line end, at most.
const NEAR: usize = 200;

const fn escaped(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0C => 2,
        0..0x20 => 6,
        _ => 1,
    }
}

/// The size of `text` in JSON, without the quotes. Past `limit`, any larger number.
pub(super) fn size(text: &str, limit: usize) -> usize {
    match text.len() > limit {
        true => text.len(),
        false => text.bytes().map(escaped).sum(),
    }
}

fn bytes_within(bytes: impl Iterator<Item = u8>, room: usize) -> usize {
    let mut used = 0;
    let fitting = bytes.take_while(|byte| {
        used += escaped(*byte);
        used <= room
    });
    fitting.count()
}

/// The end of the longest head that fits.
pub(super) fn head_end(text: &str, room: usize) -> usize {
    let mut end = bytes_within(text.bytes(), room);
    if end == text.len() {
        return end;
    }
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    let near = &text.as_bytes()[end - NEAR.min(end / 4)..end];
    end - near.iter().rev().position(|byte| *byte == b'\n').unwrap_or(0)
}

fn tail_start(text: &str, room: usize) -> usize {
    let mut start = text.len() - bytes_within(text.bytes().rev(), room);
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
pub(super) fn excess(text: &str, room: usize, keep: Keep) -> Range<usize> {
    match keep {
        Keep::Head => head_end(text, room)..text.len(),
        Keep::Tail => 0..tail_start(text, room),
        Keep::Ends => {
            let start = head_end(text, room / 2);
            start..start + tail_start(&text[start..], room - size(&text[..start], room))
        }
    }
}

/// The largest size such that no text is larger, and together they fit `room`. So short texts
/// stay whole, and long ones share what is left equally.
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
