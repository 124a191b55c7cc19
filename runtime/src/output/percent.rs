//! Finding a text that has been percent-encoded, as in the URL that an HTTP client's error quotes.
//!
//! Encoders differ in which bytes they escape, so it is the text around it that is decoded.

use std::ops::Range;

/// The places in `text` that decode to one of `wanted`.
pub(super) fn places(text: &str, wanted: &[String]) -> Vec<Range<usize>> {
    if !text.contains(['%', '+']) {
        return Vec::new();
    }
    let decoded: String = units(text).map(|(_, unit)| unit).collect();
    let mut places = Vec::new();
    for wanted in wanted {
        let wanted: String = wanted.bytes().map(unit).collect();
        // Where each unit begins in `decoded`, and where in `text`.
        let ends = [(decoded.len(), text.len())];
        let in_decoded = decoded.char_indices().map(|(start, _)| start);
        let mut starts = in_decoded.zip(units(text).map(|(start, _)| start)).chain(ends).peekable();
        let mut in_text = |index| {
            while starts.next_if(|(start, _)| *start < index).is_some() {}
            starts.peek().map_or(text.len(), |(_, start)| *start)
        };
        for (start, found) in decoded.match_indices(&wanted) {
            places.push(in_text(start)..in_text(start + found.len()));
        }
    }
    places
}

/// Each byte that `text` stands for, with where it begins.
fn units(text: &str) -> impl Iterator<Item = (usize, char)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let (byte, len) = match bytes[start..] {
            [] => return None,
            [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (u8::from_str_radix(&text[start + 1..start + 3], 16).ok()?, 3)
            }
            [byte, ..] => (byte, 1),
        };
        next += len;
        Some((start, unit(byte)))
    })
}

/// A byte as a character, so that `str` can search for it. A form writes a space as `+`.
fn unit(byte: u8) -> char {
    if byte == b'+' { ' ' } else { byte.into() }
}
