//! The types that rmcp's tools return, as outputs of ours.

use rmcp::model::{CallToolResult, ContentBlock, Resource, ResourceContents};
use schemars::JsonSchema;
use serde::Serialize;

use crate::contract::Output;
use crate::output::{Block, Content, Json, Returned, ToolOutput, content_wording};

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema + Send + 'static> ToolOutput for rmcp::Json<T> {
    const OUTPUT: Output = Json::<T>::OUTPUT;
    const ERASE: fn(Self) -> Returned = |Self(value)| Json::ERASE(Json(value));
}

#[diagnostic::do_not_recommend]
impl ToolOutput for CallToolResult {
    const OUTPUT: Output = Content::OUTPUT;
    const ERASE: fn(Self) -> Returned = |result| {
        let mut content = Content {
            value: result.structured_content,
            is_error: result.is_error == Some(true),
            ..Content::default()
        };
        for block in result.content {
            add_block(&mut content, block);
        }
        content.erase()
    };
}

#[diagnostic::do_not_recommend]
impl ToolOutput for ContentBlock {
    const OUTPUT: Output = Content::OUTPUT;
    const ERASE: fn(Self) -> Returned =
        |block| CallToolResult::ERASE(CallToolResult::success(vec![block]));
}

fn add_block(content: &mut Content, block: ContentBlock) {
    match block {
        ContentBlock::Text(text) => content.texts.push(text.text),
        ContentBlock::Image(image) => {
            content.blocks.push(Block::Image { data: image.data, mime_type: image.mime_type });
        }
        ContentBlock::Audio(audio) => {
            content.blocks.push(Block::Audio { data: audio.data, mime_type: audio.mime_type });
        }
        ContentBlock::ResourceLink(Resource { uri, name, description, mime_type, .. }) => {
            content.blocks.push(Block::Link { uri, name, description, mime_type });
        }
        ContentBlock::Resource(embedded) => add_resource(content, embedded.resource),
        _ => content.left_out.push(content_wording::unknown_block()),
    }
}

/// Text joins the reply's own, where it can be cut and every client shows it to the model.
fn add_resource(content: &mut Content, resource: ResourceContents) {
    match resource {
        ResourceContents::TextResourceContents { uri, text, .. } => {
            content.texts.push(content_wording::resource(&uri, &text));
        }
        ResourceContents::BlobResourceContents { uri, mime_type, blob: data, .. } => {
            let mime_type = mime_type.unwrap_or_default();
            if mime_type.starts_with("image/") {
                content.blocks.push(Block::Image { data, mime_type });
            } else if mime_type.starts_with("audio/") {
                content.blocks.push(Block::Audio { data, mime_type });
            } else {
                content.left_out.push(content_wording::binary_resource(&uri));
            }
        }
        _ => content.left_out.push(content_wording::unknown_block()),
    }
}
