//! The plain form of a success: the library's lines, an empty line, and the author's text as it is.
//!
//! No line is empty or holds a line break, so the first empty line is always the library's.
//! Applied defaults get no line. The input schema states them, and most calls have some.

use super::{Block, Success, plain_wording};
use crate::contract::text::one_line;

pub(super) fn write(success: &Success) -> String {
    head(success) + success.authors_text()
}

/// The length of what [`write()`] gives.
pub(super) fn size(success: &Success) -> usize {
    head(success).len() + success.authors_text().len()
}

/// What `blocks` add to the lines.
pub(super) fn size_of_links(blocks: &[Block]) -> usize {
    let mut lines = String::new();
    push_links(&mut lines, blocks);
    lines.len()
}

/// All that comes before the author's text.
fn head(success: &Success) -> String {
    let mut lines = String::new();
    push_line(&mut lines, plain_wording::completeness(success.is_complete));
    if let Some(notice) = &success.notice {
        push_line(&mut lines, notice);
    }
    push_links(&mut lines, success.blocks());
    if let Some(hint) = &success.hint {
        push_line(&mut lines, &plain_wording::hint(hint));
    }
    if let Some(repairs) = &success.adjustments.repaired {
        push_line(&mut lines, &plain_wording::repaired(repairs.as_str()));
    }
    if let Some(sentence) = &success.next.sentence {
        push_line(&mut lines, &plain_wording::next(sentence));
    }
    lines.push('\n');
    lines
}

/// A link is said in the text too, since an older client is sent no block for it.
fn push_links(lines: &mut String, blocks: &[Block]) {
    for block in blocks {
        if let Block::Link { uri, name, description, .. } = block {
            push_line(lines, &plain_wording::link(uri, name, description.as_deref()));
        }
    }
}

fn push_line(lines: &mut String, line: &str) {
    lines.push_str(&one_line(line, usize::MAX));
    lines.push('\n');
}
