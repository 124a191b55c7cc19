//! The places of a kept result that contain a text. The result is read a block at a time.

use std::ops::Range;

use super::page::CHARACTER_SLACK;
use super::{Form, Layout, Slice, wording};
use crate::output::{JsonText, Success};

const BLOCK_BYTES: u64 = 256 * 1024;

/// The longest excerpt. A third of it may come before the place.
const MAX_EXCERPT: usize = 300;

pub(crate) struct Search<'a> {
    form: &'a Form,
    /// The text and, where that differs, how the JSON of the result would have it.
    spellings: Vec<String>,
    start: u64,
    /// Every place that begins before this has been found.
    position: u64,
    places: Vec<Place>,
    /// The length of their lines. Past a page, the search is over.
    found_bytes: usize,
}

struct Place {
    offset: u64,
    line: String,
}

impl<'a> Search<'a> {
    /// For `text`, which is not empty, from `offset` on.
    pub(crate) fn new(form: &'a Form, text: String, offset: u64) -> Self {
        let quoted = JsonText::of(&text).into_string();
        let escaped = &quoted[1..quoted.len() - 1];
        let mut spellings = vec![text];
        if form.layout == Layout::Lines && escaped != spellings[0] {
            spellings.push(escaped.to_owned());
        }
        let start = offset.min(form.len);
        Self { form, spellings, start, position: start, places: Vec::new(), found_bytes: 0 }
    }

    /// The bytes to [`scan`](Self::scan) next, unless the search is over. They reach past the
    /// block, for a place that lies across its border, and for the excerpts.
    pub(crate) fn next_range(&self) -> Option<Range<u64>> {
        if self.position >= self.form.len || self.is_full() {
            return None;
        }
        let longest = self.spellings.iter().map(String::len).max().unwrap_or(0);
        let margin = longest.max(MAX_EXCERPT) as u64 + CHARACTER_SLACK;
        let end = self.form.len.min(self.position + BLOCK_BYTES + margin);
        Some(self.position.saturating_sub(margin)..end)
    }

    pub(crate) fn scan(&mut self, slice: &Slice) {
        let block_end = self.form.len.min(self.position + BLOCK_BYTES);
        let mut from = slice.index_of(self.position);
        if slice.offset_of(from) < self.position {
            from += slice.text[from..].chars().next().map_or(0, char::len_utf8);
        }
        let find = |spelling: &String, from: usize| {
            let start = from + slice.text[from..].find(spelling.as_str())?;
            Some(start..start + spelling.len())
        };
        let mut nearest: Vec<_> = self.spellings.iter().map(|text| find(text, from)).collect();
        while let Some(found) = nearest.iter().flatten().min_by_key(|found| found.start).cloned()
            && slice.offset_of(found.start) < block_end
        {
            let offset = slice.offset_of(found.start);
            let line = wording::place(offset, self.excerpt(&slice.text, &found));
            self.found_bytes += line.len();
            self.places.push(Place { offset, line });
            self.position = slice.offset_of(found.end);
            if self.is_full() {
                return;
            }
            for (spelling, next) in self.spellings.iter().zip(&mut nearest) {
                if next.as_ref().is_some_and(|next| next.start < found.end) {
                    *next = find(spelling, found.end);
                }
            }
        }
        self.position = self.position.max(block_end);
    }

    fn is_full(&self) -> bool {
        self.found_bytes > self.form.page_bytes
    }

    /// The line that has the place, or as much of it as is near.
    fn excerpt<'t>(&self, text: &'t str, place: &Range<usize>) -> &'t str {
        let room = MAX_EXCERPT.min(self.form.page_bytes / 4);
        let before =
            &text[self.form.encoding().tail_start(&text[..place.start], room / 3)..place.start];
        let start = place.start - before.rsplit('\n').next().map_or(0, str::len);
        let end = start + self.form.encoding().head_end(&text[start..], room);
        let after = text.get(place.end..end).unwrap_or_default();
        let end = after.find('\n').map_or(end, |line_end| place.end + line_end);
        text[start..end].trim_end_matches(['\r', '\n'])
    }

    /// As many of the places as fit a page. It may be asked for before the search is over.
    pub(crate) fn into_reply(mut self, id: &str) -> Success {
        loop {
            let mut reply = self.reply(id);
            let mut excess = reply.excess_over(self.form.page_bytes);
            if excess == 0 || self.places.len() <= 1 {
                return reply;
            }
            while excess > 0
                && self.places.len() > 1
                && let Some(Place { offset, line }) = self.places.pop()
            {
                self.position = offset;
                // In the reply, a line has its escapes and its offset beside it.
                excess = excess.saturating_sub(2 * line.len());
            }
        }
    }

    fn reply(&self, id: &str) -> Success {
        let next_offset = (self.position < self.form.len).then_some(self.position);
        let hint = match next_offset {
            Some(_) => None,
            None if self.places.is_empty() => Some(wording::nothing_found(self.start)),
            None => Some(wording::READ_A_PLACE.to_owned()),
        };
        let text = self.places.iter().map(|place| place.line.as_str()).collect();
        let goes_on = |offset| wording::search_goes_on(id, offset);
        let mut reply = Success {
            hint,
            ..self.form.reply(id, Some(&self.spellings[0]), text, next_offset, goes_on)
        };
        reply.attachments.offsets = Some(self.places.iter().map(|place| place.offset).collect());
        reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::Data;

    /// The offsets on every page, and the text of the first.
    fn find(text: &str, form: &Form, wanted: &str) -> (Vec<u64>, String) {
        let mut offsets = Vec::new();
        let mut first_text = None;
        let mut next = Some(0);
        while let Some(offset) = next {
            let mut search = Search::new(form, wanted.to_owned(), offset);
            while let Some(range) = search.next_range() {
                search.scan(&Slice::of(text, range));
            }
            let reply = search.into_reply(&"0".repeat(32));
            assert!(reply.to_text().len() <= form.page_bytes, "{}", reply.to_text());
            offsets.extend(reply.attachments.offsets.unwrap());
            let Data::Text { text, next_offset, .. } = reply.data else { unreachable!() };
            first_text.get_or_insert(text);
            next = next_offset;
        }
        (offsets, first_text.unwrap())
    }

    #[test]
    fn a_place_is_found_once_wherever_it_lies_on_the_border_of_a_block() {
        let wanted = "🦀 needle";
        for offset in BLOCK_BYTES - wanted.len() as u64 - 1..BLOCK_BYTES + 2 {
            let text = "x".repeat(offset as usize) + wanted + &"é".repeat(400);
            let (offsets, shown) = find(&text, &Form::example(&text), wanted);
            assert_eq!(offsets, [offset]);
            assert!(shown.contains("x🦀 needleé"), "{shown}");
        }
    }

    #[test]
    fn the_pages_give_each_place_once() {
        let text = "aaa\u{1}é\"\n".repeat(300);
        for wanted in ["aa", "é", "\n", &text[..800]] {
            let expected: Vec<_> = text.match_indices(wanted).map(|(at, _)| at as u64).collect();
            assert_eq!(find(&text, &Form::example(&text), wanted).0, expected);
        }
    }

    #[test]
    fn an_excerpt_is_its_line() {
        let text = "one\r\ntwo is here\r\nthree";
        assert_eq!(find(text, &Form::example(text), "is").1, "offset 9: two is here\n");
    }

    #[test]
    fn in_json_a_text_is_found_with_its_escapes_too() {
        let text = "\"say \\\"no\\\"\"\nsay \"no\"\n";
        let form = Form { layout: Layout::Lines, ..Form::example(text) };
        assert_eq!(find(text, &form, "say \"no\"").0, [1, 13]);
        assert_eq!(find(text, &Form::example(text), "say \"no\"").0, [13]);
    }
}
