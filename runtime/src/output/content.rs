//! A result that its author put together in the protocol's terms: text, a value and media at once.
//!
//! The text is cut and paged like any other. The value and the media are *attachments*, which come
//! whole with its first page, or not at all.

use serde_json::Value;

use super::json::write_within;
use super::shorten::size;
use super::success::Attachments;
use super::{
    Block, JsonText, ReplyContext, Returned, Shaped, Success, Text, content_wording, schema_of,
};
use crate::contract::text::sentence;
use crate::contract::{Errors, Failure, Output, OutputKind};

/// What the members around a cut text take, at a guess.
const ENVELOPE_BYTES: usize = 250;

#[derive(Default)]
pub(crate) struct Content {
    pub texts: Vec<String>,
    pub value: Option<Value>,
    pub blocks: Vec<Block>,
    /// A name for each block that no reply can carry.
    pub left_out: Vec<String>,
    pub is_error: bool,
}

impl Content {
    pub(crate) const OUTPUT: Output =
        Output { has_attachments: true, ..Output::new(OutputKind::Text, Some(schema_of::<Value>)) };

    pub(crate) fn erase(self) -> Returned {
        Returned::value(|context| self.shape(context))
    }

    fn shape(mut self, context: &ReplyContext) -> Shaped {
        self.drop_copies_of_value();
        if self.is_error {
            return Err(self.into_failure(context));
        }
        let is_first_page = context.window.offset == 0 || context.contract.takes_window();
        if is_first_page && let Some(whole) = self.whole(context)? {
            return Ok(whole);
        }

        // Offsets count in the text, so what goes into it must not depend on the page.
        let attachments = self.value_within(context.max_bytes / 4, context)?;
        let text = if attachments.value.is_none() && self.value.is_some() {
            Text::new(self.text_with_value()).hint(content_wording::VALUE_IS_IN_TEXT)
        } else {
            Text::new(self.texts.join("\n"))
        };
        if !is_first_page {
            return text.shape(context);
        }
        self.first_page(&text, attachments, context)
    }

    /// The protocol asks for structured content to be repeated as text. A reply has it once.
    fn drop_copies_of_value(&mut self) {
        if let Some(value) = &self.value {
            let is_copy =
                |text: &str| serde_json::from_str(text).is_ok_and(|copy: Value| copy == *value);
            self.texts.retain(|text| !is_copy(text));
        }
    }

    /// The value as the only attachment, if there is one and it fits `max`.
    fn value_within(&self, max: usize, context: &ReplyContext) -> Result<Attachments, Failure> {
        let mut attachments = Attachments::default();
        if let Some(value) = &self.value
            && let Some(written) = write_within(value, max, context.contract.keep)?
        {
            let integers = written.integers.under("/value");
            if written.json.len() + integers.size() <= max {
                attachments.value = Some(JsonText::new(written.json));
                attachments.integers = integers;
            }
        }
        Ok(attachments)
    }

    fn text_with_value(&mut self) -> String {
        self.texts.extend(self.value.take().map(|value| value.to_string()));
        self.texts.join("\n")
    }

    /// The reply with everything in it, if that fits.
    fn whole(&self, context: &ReplyContext) -> Result<Option<Success>, Failure> {
        let text_bytes: usize = self.texts.iter().map(String::len).sum();
        let block_bytes: usize = self.blocks.iter().map(Block::size).sum();
        if text_bytes + block_bytes > context.max_bytes || !self.left_out.is_empty() {
            return Ok(None);
        }
        let mut attachments = self.value_within(context.max_bytes, context)?;
        if attachments.value.is_none() && self.value.is_some() {
            return Ok(None);
        }
        attachments.blocks.clone_from(&self.blocks);
        let reply = attach(&Text::new(self.texts.join("\n")), &attachments, &[], context);
        Ok(reply.ok().filter(|reply| reply.is_complete))
    }

    /// The start of `text`, with the blocks that leave it up to half of the reply.
    fn first_page(
        mut self,
        text: &Text,
        mut attachments: Attachments,
        context: &ReplyContext,
    ) -> Shaped {
        let half = context.max_bytes / 2;
        let for_text = size(text.as_str(), half).min(half) + ENVELOPE_BYTES;
        let mut room = context.max_bytes.saturating_sub(for_text + attachments.size());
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
            let reply = attach(text, &attachments, &self.left_out, context);
            match attachments.blocks.pop() {
                Some(last) if reply.is_err() => self.left_out.push(content_wording::block(&last)),
                _ => return reply,
            }
        }
    }

    /// Its author wrote the text for the model, so it is shown whatever `errors(..)` says.
    fn into_failure(mut self, context: &ReplyContext) -> Failure {
        self.left_out.extend(self.blocks.iter().map(content_wording::block));
        let mut text = self.text_with_value();
        if text.trim().is_empty() {
            text = content_wording::NO_REASON.to_owned();
        }
        if let Some(left_out) = left_out_sentence(&self.left_out, context) {
            text = format!("{} {left_out}", sentence(&text));
        }
        match context.contract.errors {
            Errors::Classed { .. } => Failure::unclassed(text),
            Errors::Undeclared | Errors::Internal => {
                Failure::rejected(text, content_wording::CORRECT_AND_RETRY)
                    .with_long_cause_as_details()
            }
        }
    }
}

/// A page of `text` in the room that the attachments leave it. Its notice names what is `left_out`.
fn attach(
    text: &Text,
    attachments: &Attachments,
    left_out: &[String],
    context: &ReplyContext,
) -> Shaped {
    let max_bytes = context.max_bytes.saturating_sub(attachments.size());
    let left_out = left_out_sentence(left_out, context);
    let page = text.shape_within(max_bytes, left_out.as_deref(), context)?;
    Ok(Success { attachments: attachments.clone(), ..page }.with_integers(&attachments.integers))
}

fn left_out_sentence(left_out: &[String], context: &ReplyContext) -> Option<String> {
    if left_out.is_empty() {
        return None;
    }
    let names: Vec<_> =
        left_out.iter().map(|name| context.secrets.redact(name).into_owned()).collect();
    Some(content_wording::left_out(&names, context.room_for_a_remark() / 2))
}
