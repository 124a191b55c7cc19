//! Our tools, replies and failures in rmcp's types.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use rmcp::model::{
    CallToolResult, ContentBlock, ErrorData, MetaObject, Resource, Tool, ToolAnnotations,
};
use serde::Deserialize;
use serde_json::Value;

use crate::call::ListedTool;
use crate::contract::{Code, Effect, Failure};
use crate::output::{Block, Reply, Secrets};
use crate::schema::BoundKeywords;
use crate::work::{panics, redact_failure};

/// Claude Code saves a result of more characters to a file, unless its tool asks for a higher limit.
const DEFAULT_RESULT_CHARS: usize = 50_000;

/// The highest limit that it grants.
const MAX_RESULT_CHARS: usize = 500_000;

/// What a server puts in its tool list.
#[derive(Clone, Copy)]
pub(super) struct ListOptions {
    pub keywords: BoundKeywords,
    pub has_contract_meta: bool,
}

pub(super) fn tool(listed: &ListedTool, options: ListOptions) -> Tool {
    let contract = listed.contract();
    let listing = listed.listing(options.keywords);
    let annotations = ToolAnnotations::new()
        .read_only(contract.is_read_only())
        .destructive(contract.effect == Effect::Destructive)
        .idempotent(contract.is_safe_to_repeat())
        .open_world(!contract.closed_world);
    let mut tool =
        Tool::new(listed.name().to_owned(), listed.description(), listing.input_schema.clone())
            .with_annotations(annotations);
    tool.output_schema = listed.output_schema(options.keywords);
    tool.title = contract.title.map(str::to_owned);
    tool.icons = listed.icons().and_then(|icons| Vec::deserialize(icons).ok());
    tool.meta = listed.meta().and_then(Value::as_object).cloned().map(MetaObject);
    if listed.max_bytes() > DEFAULT_RESULT_CHARS {
        let meta = &mut tool.meta.get_or_insert_default().0;
        let chars = listed.max_bytes().min(MAX_RESULT_CHARS);
        meta.entry("anthropic/maxResultSizeChars").or_insert(chars.into());
    }
    if options.has_contract_meta && !listed.is_built_in() {
        let meta = &mut tool.meta.get_or_insert_default().0;
        meta.insert("failure-first/contract".to_owned(), listing.contract_meta.clone());
    }
    tool
}

/// A tool's name and input schema, and nothing else.
pub(super) fn bare_tool(listed: &ListedTool, options: ListOptions) -> Tool {
    Tool::new(listed.name().to_owned(), "", listed.listing(options.keywords).input_schema.clone())
}

/// What an rmcp tool's annotations say, with the protocol's defaults.
pub(super) fn effect_of(tool: &Tool) -> Effect {
    match &tool.annotations {
        Some(hints) if hints.read_only_hint == Some(true) => Effect::ReadOnly,
        Some(hints) if !hints.is_destructive() => Effect::Additive,
        _ => Effect::Destructive,
    }
}

pub(super) fn result(reply: &Reply) -> CallToolResult {
    let result = match reply {
        Reply::Success(success) => {
            let mut content = vec![ContentBlock::text(success.to_text())];
            content.extend(success.blocks().iter().cloned().map(block));
            let mut result = CallToolResult::success(content);
            if success.is_plain {
                result.meta = success.to_facts().map(|facts| meta("failure-first/reply", facts));
            } else {
                result.structured_content = success.to_value();
            }
            result
        }
        Reply::Error(error) => {
            let mut result = CallToolResult::error(vec![ContentBlock::text(error.to_text())]);
            result.meta = Some(meta("failure-first/failure", error.to_facts().into()));
            result
        }
    };
    with_next_call(result, reply)
}

pub(super) fn with_next_call(mut result: CallToolResult, reply: &Reply) -> CallToolResult {
    if let Some(call) = &reply.next().call {
        result.meta.get_or_insert_default().0.insert("failure-first/next".to_owned(), call.clone());
    }
    result
}

fn block(block: Block) -> ContentBlock {
    match block {
        Block::Image { data, mime_type } => ContentBlock::image(data, mime_type),
        Block::Audio { data, mime_type } => ContentBlock::audio(data, mime_type),
        Block::Link { uri, name, description, mime_type } => {
            let mut resource = Resource::new(uri, name);
            resource.description = description;
            resource.mime_type = mime_type;
            ContentBlock::resource_link(resource)
        }
    }
}

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject([(key.to_owned(), value)].into_iter().collect())
}

/// A failure, for a request that has no `isError` to fail with.
pub(super) fn protocol_error(failure: Failure) -> ErrorData {
    match failure.code() {
        Code::ExecInternal | Code::ExecUnavailable => {
            ErrorData::internal_error(failure.to_string(), None)
        }
        _ => ErrorData::invalid_params(failure.to_string(), None),
    }
}

/// Redacts a failure that came about before any secret was known. `name` is for the log.
pub(super) fn redacted(failure: Failure, name: &str) -> Failure {
    redact_failure(failure, name, &Secrets::default())
}

/// Runs the author's code so that a panic in it still gets the request an answer.
pub(super) async fn catch_panic<T>(
    name: &str,
    code: impl Future<Output = T>,
) -> Result<T, Failure> {
    let outcome = AssertUnwindSafe(code).catch_unwind().await;
    outcome.map_err(|panic| redacted(panics::to_failure(&*panic), name))
}
