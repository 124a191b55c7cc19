//! A text with a value or media beside it.
//!
//! The text is cut and paged like any other. The value and the media are *attachments*, which come
//! whole with its first page, or not at all.

use super::kept::{self, Keeping};
use super::success::Attachments;
use super::{Block, ReplyContext, Shaped, Success, Text, content_wording};

/// What the members around a cut text take, at a guess.
const ENVELOPE_BYTES: usize = 250;

/// What is to come with a text, if there is room.
pub(super) struct Attached {
    /// The value, for which room has been found.
    pub attachments: Attachments,
    pub blocks: Vec<Block>,
    /// A name for each block that the reply does not carry.
    pub left_out: Vec<String>,
}

impl Attached {
    /// The page of `text` that the call asks for. The first has the blocks that leave the text up
    /// to half of the reply.
    pub(super) fn shape(mut self, text: &Text, context: &ReplyContext) -> Shaped {
        if !is_first_page(context) {
            return text.shape(context);
        }
        let half = context.max_bytes / 2;
        let for_text = context.encoding().size(text.as_str(), half).min(half) + ENVELOPE_BYTES;
        let mut attachments = self.attachments;
        let taken = for_text + attachments.size(context.contract.is_plain());
        let mut room = context.max_bytes.saturating_sub(taken);
        for block in self.blocks {
            if let Some(rest) = room.checked_sub(block.size_with_summary()) {
                room = rest;
                attachments.blocks.push(block);
            } else {
                self.left_out.push(content_wording::block(&block));
            }
        }
        // A hint or a long notice may take more than was guessed.
        loop {
            let shape = |keeping| attach(text, &attachments, &self.left_out, keeping, context);
            let reply = text.shape_and_keep(!self.left_out.is_empty(), context, shape);
            match attachments.blocks.pop() {
                Some(last) if reply.is_err() => self.left_out.push(content_wording::block(&last)),
                _ => return reply,
            }
        }
    }
}

/// Whether the reply starts where the text that the tool returned does.
pub(super) fn is_first_page(context: &ReplyContext) -> bool {
    match &context.window.cursor {
        Some(cursor) => cursor.skip == 0,
        None => context.window.offset == 0 || context.contract.takes_window(),
    }
}

/// The reply with all of `text` and all the attachments, if that fits.
pub(super) fn whole_reply(
    text: &Text,
    attachments: &Attachments,
    context: &ReplyContext,
) -> Option<Success> {
    let reply = attach(text, attachments, &[], Keeping::Unneeded, context).ok()?;
    (reply.authors_text() == text.as_str()).then_some(reply)
}

/// A page of `text` in the room that the attachments leave it. Its notice names what is `left_out`.
fn attach(
    text: &Text,
    attachments: &Attachments,
    left_out: &[String],
    keeping: Keeping,
    context: &ReplyContext,
) -> Shaped {
    let max_bytes = context.max_bytes.saturating_sub(attachments.size(context.contract.is_plain()));
    let left_out = left_out_sentence(left_out, context);
    let page = text.shape_within(max_bytes, left_out.as_deref(), keeping, context)?;
    Ok(Success { attachments: attachments.clone(), ..page }.with_integers(&attachments.integers))
}

pub(super) fn left_out_sentence(left_out: &[String], context: &ReplyContext) -> Option<String> {
    if left_out.is_empty() {
        return None;
    }
    let names: Vec<_> =
        left_out.iter().map(|name| context.secrets.redact(name).into_owned()).collect();
    let mut sentence = content_wording::left_out(&names, context.room_for_a_remark() / 2);
    if context.contract.store.is_some() {
        sentence.extend([" ", kept::wording::BLOCKS_NOT_KEPT]);
    }
    Some(sentence)
}
