//! A result that its author put together in the protocol's terms: text, a value and media at once.

use serde_json::Value;

use super::attached::{Attached, is_first_page, left_out_sentence, whole_reply};
use super::json::write_within;
use super::success::Attachments;
use super::{
    Block, JsonText, ReplyContext, Returned, Shaped, Success, Text, content_wording, media_type,
    schema_of,
};
use crate::contract::text::sentence;
use crate::contract::{Errors, Failure, Output, OutputKind};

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
        if context.contract.is_plain() {
            self.move_value_into_text();
        } else {
            self.drop_copies_of_value();
        }
        if self.is_error {
            return Err(self.into_failure(context));
        }
        media_type::correct(&mut self.blocks)?;
        if is_first_page(context)
            && let Some(whole) = self.whole(context)?
        {
            return Ok(whole);
        }

        // Offsets count in the text, so what goes into it must not depend on the page.
        let attachments = self.value_within(context.max_bytes / 4, context)?;
        let text = if attachments.value.is_none() && self.value.is_some() {
            Text::new(self.text_with_value()).hint(content_wording::VALUE_IS_IN_TEXT)
        } else {
            Text::new(self.texts.join("\n"))
        };
        Attached { attachments, blocks: self.blocks, left_out: self.left_out }.shape(&text, context)
    }

    /// The protocol asks for structured content to be repeated as text. A reply has it once.
    fn drop_copies_of_value(&mut self) {
        if let Some(value) = &self.value {
            self.texts.retain(|text| !is_copy(text, value));
        }
    }

    /// A plain reply has no other place for it. A copy that the author wrote stays as it is.
    fn move_value_into_text(&mut self) {
        if let Some(value) = self.value.take()
            && !self.texts.iter().any(|text| is_copy(text, &value))
        {
            self.texts.push(value.to_string());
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
        Ok(whole_reply(&Text::new(self.texts.join("\n")), &attachments, context))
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

fn is_copy(text: &str, value: &Value) -> bool {
    serde_json::from_str(text).is_ok_and(|copy: Value| copy == *value)
}
