//! A result reaches the model: it fits `max_bytes`, and the schema that clients hold it to.

use failure_first::__private::OutputKind;
use failure_first::Code;
use jsonschema::Validator;
use rmcp::model::ContentBlock;
use serde_json::Value;

use super::{Fault, Rule, Tool};
use crate::trial::Trial;

/// It checks formats too, as the TypeScript clients do.
pub(super) fn validator(schema: &Value) -> Result<Validator, String> {
    let options = jsonschema::options().should_validate_formats(true);
    options.build(schema).map_err(|error| error.to_string())
}

pub(super) fn too_large(tool: &Tool<'_>, trial: &Trial) -> Option<Fault> {
    let max_bytes = tool.contract.max_bytes;
    if trial.is(Code::OutputTooLarge) {
        return Rule::TooLarge.broken(format!(
            "the work ran, but its result cannot be cut to {max_bytes} bytes, so the model gets none of it"
        ));
    }
    let json = trial.reply.json();
    if json["returned"] == 0 && json["omitted"].is_array() && json["result_id"].is_null() {
        return Rule::TooLarge.broken(format!("no item fits a page of {max_bytes} bytes"));
    }
    None
}

pub(super) fn over_max_bytes(max_bytes: usize, trial: &Trial) -> Option<Fault> {
    let size = |block: &ContentBlock| match block {
        ContentBlock::Text(text) => text.text.len(),
        ContentBlock::Image(image) => image.data.len(),
        ContentBlock::Audio(audio) => audio.data.len(),
        _ => 0,
    };
    let bytes: usize = trial.reply.result().content.iter().map(size).sum();
    if trial.is_success() && bytes > max_bytes {
        return Rule::OverMaxBytes
            .broken(format!("the reply has {bytes} bytes, and max_bytes is {max_bytes}"));
    }
    None
}

/// Whether it is the data's doing, and not the tool's, that some result is [`too_large`]. An image
/// or one item can be as large as it likes, and the reply then says which it was.
pub(super) fn is_too_large_by_chance(tool: &Tool<'_>, runs: &[Trial]) -> bool {
    let is_media = tool.contract.output.kind == OutputKind::Media;
    runs.iter().any(|trial| (is_media && trial.is_success()) || has_items(trial))
}

pub(super) fn has_items(trial: &Trial) -> bool {
    trial.reply.json()["returned"].as_u64() > Some(0)
}

pub(super) fn invalid_output(trial: &Trial) -> Option<Fault> {
    if !trial.is(Code::OutputInvalid) {
        return None;
    }
    Rule::InvalidOutput.broken("the work ran, but its result cannot be sent")
}

pub(super) fn off_schema(tool: &Tool<'_>, trial: &Trial) -> Option<Fault> {
    if !trial.is_success() {
        return None;
    }
    let error = match tool.output_schema.as_ref()? {
        Ok(schema) => schema.validate(trial.reply.json()).err()?,
        Err(error) => {
            return Rule::OffSchema.broken(format!("its outputSchema is no valid schema: {error}"));
        }
    };
    Rule::OffSchema.broken(format!(
        "clients throw the result away, as it breaks the outputSchema at '{}': {error}",
        error.instance_path()
    ))
}

#[cfg(test)]
mod tests {
    use rmcp::model::CallToolResult;

    use super::*;

    /// No tool can make the runtime send too much, so the reply is made here.
    #[test]
    fn text_and_media_count_towards_max_bytes() {
        let blocks = vec![
            ContentBlock::text("a".repeat(500)),
            ContentBlock::image("a".repeat(13), "image/png"),
        ];
        let trial = Trial::answered(CallToolResult::success(blocks));
        assert!(over_max_bytes(513, &trial).is_none());
        assert!(over_max_bytes(512, &trial).is_some());
    }
}
