//! Tools and replies in rmcp's types.

use std::sync::Arc;

use rmcp::model::{CallToolResult, ContentBlock, MetaObject, Resource, Tool, ToolAnnotations};
use serde_json::Value;

use super::wrapped::Request;
use crate::contract::Effect;
use crate::listing::{contract_json, input_schema, output_schema};
use crate::reply::{Block, Reply};
use crate::tool::Served;
use crate::wording;

/// How a server lists its tools.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub with_keywords: bool,
    pub with_contract: bool,
}

impl Listing {
    pub(super) fn tool(self, served: &Served, is_declared: bool) -> Tool {
        let contract = served.contract;
        let description = match is_declared {
            true => wording::tool_description(contract),
            false => contract.doc.to_owned(),
        };
        let annotations = ToolAnnotations::new()
            .read_only(contract.is_read_only())
            .destructive(contract.effect == Effect::Destructive)
            .idempotent(contract.is_safe_to_repeat())
            .open_world(!contract.closed_world);
        let mut tool = Tool::new(
            served.name.to_string(),
            description,
            input_schema(&served.parameters, self.with_keywords),
        )
        .with_raw_output_schema(Arc::new(output_schema(contract)))
        .with_annotations(annotations);
        tool.title = contract.title.map(str::to_owned);
        tool.meta = (self.with_contract && is_declared)
            .then(|| meta("failure-first/contract", contract_json(contract)));
        tool
    }
}

/// What a plain tool's annotations say, with the protocol's defaults.
pub(super) fn effect_of(tool: Option<&Tool>) -> Effect {
    match tool.and_then(|tool| tool.annotations.as_ref()) {
        Some(hints) if hints.read_only_hint == Some(true) => Effect::ReadOnly,
        Some(hints) if !hints.is_destructive() => Effect::Additive,
        _ => Effect::Destructive,
    }
}

/// How to make the result of this request. The transport's mark is taken off, so that a wrapped
/// handler that calls a tool of ours gets a whole result to look at.
#[cfg_attr(not(feature = "stdio"), expect(unused_variables))]
pub(super) fn for_request(context: &mut Request) -> fn(Reply) -> CallToolResult {
    #[cfg(feature = "stdio")]
    {
        use super::stdio::verbatim;
        if context.extensions.remove::<verbatim::Verbatim>().is_some() {
            return |reply| verbatim::result(reply).unwrap_or_else(result);
        }
    }
    result
}

pub(super) fn result(Reply { text, failure, blocks }: Reply) -> CallToolResult {
    if let Some(failure) = failure {
        let mut result = CallToolResult::error(vec![ContentBlock::text(text)]);
        result.meta = Some(meta("failure-first/failure", failure));
        return result;
    }
    // Read back from the text, the two cannot differ.
    let structured = serde_json::from_str(&text).ok();
    let content = std::iter::once(ContentBlock::text(text)).chain(blocks.into_iter().map(block));
    let mut result = CallToolResult::success(content.collect());
    result.structured_content = structured;
    result
}

fn block(block: Block) -> ContentBlock {
    match block {
        Block::Image { data, mime_type } => ContentBlock::image(data, mime_type),
        Block::Audio { data, mime_type } => ContentBlock::audio(data, mime_type),
        Block::Link { uri, name, description, mime_type } => {
            let mut resource = Resource::new(uri, name);
            (resource.description, resource.mime_type) = (description, mime_type);
            ContentBlock::resource_link(resource)
        }
    }
}

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject([(key.to_owned(), value)].into_iter().collect())
}
