//! One page of a kept result.

use std::ops::Range;

use super::{Form, Layout, Slice, wording};
use crate::output::Success;
use crate::output::wording::{offset_moved, past_the_end};

/// How far the start of a character can be from another of its bytes.
pub(super) const CHARACTER_SLACK: u64 = 3;

/// The bytes that the page at `offset` is made from.
pub(crate) fn page_range(form: &Form, offset: u64) -> Range<u64> {
    let offset = offset.min(form.len);
    offset.saturating_sub(CHARACTER_SLACK)..form.len.min(offset + form.page_bytes as u64)
}

/// The page at `offset` of the result `id`. `slice` is its [`page_range`].
pub(crate) fn page(id: &str, form: &Form, offset: u64, slice: &Slice) -> Success {
    let index = slice.index_of(offset);
    let start = slice.offset_of(index);
    let rest = &slice.text[index..];
    let hint = if offset > 0 && offset >= form.len {
        Some(past_the_end(form.len))
    } else {
        (start != offset).then(|| offset_moved(start))
    };

    // The notice's size depends on the cut, so the room shrinks until both fit.
    let mut room = form.page_bytes;
    loop {
        let mut text = &rest[..form.encoding().head_end(rest, room)];
        if form.layout == Layout::Lines && start + (text.len() as u64) < form.len {
            text = text.rfind('\n').map_or(text, |line_end| &text[..=line_end]);
        }
        let end = start + text.len() as u64;
        let next_offset = (end < form.len).then_some(end);
        let goes_on = |end| wording::page_goes_on(id, end, form.len);
        let mut page = Success {
            hint: hint.clone(),
            ..form.reply(id, None, text.to_owned(), next_offset, goes_on)
        };
        let excess = page.excess_over(form.page_bytes);
        if excess == 0 || text.is_empty() {
            return page;
        }
        room = form.encoding().size(text, room).min(room).saturating_sub(excess);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::Data;

    fn read(text: &str, form: &Form, offset: u64) -> (String, Option<u64>) {
        let slice = Slice::of(text, page_range(form, offset));
        let page = page(&"0".repeat(32), form, offset, &slice);
        assert!(page.to_text().len() <= form.page_bytes);
        let Data::Text { text, next_offset, .. } = page.data else { panic!("{page:?}") };
        (text, next_offset)
    }

    #[test]
    fn from_any_offset_the_pages_make_up_the_rest() {
        let text = "🦀é\"\u{1}€".repeat(90) + "\n" + &"a line\n".repeat(60);
        for (layout, is_plain) in
            [(Layout::Text, false), (Layout::Text, true), (Layout::Lines, false)]
        {
            let form = Form { layout, is_plain, ..Form::example(&text) };
            for first in (0..text.len()).step_by(7) {
                let mut seen = String::new();
                let mut next = Some(first as u64);
                while let Some(offset) = next {
                    let (page, next_offset) = read(&text, &form, offset);
                    assert!(!page.is_empty());
                    seen.push_str(&page);
                    next = next_offset;
                }
                let start = (0..=first).rfind(|at| text.is_char_boundary(*at)).unwrap();
                assert_eq!(seen, text[start..]);
            }
        }
    }

    #[test]
    fn past_the_end_is_an_empty_page() {
        let form = Form::example("a🦀");
        for offset in [5, 6, u64::MAX] {
            assert_eq!(read("a🦀", &form, offset), (String::new(), None));
        }
    }
}
