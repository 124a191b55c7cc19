//! Tools with content or schemas that declared tools keep away from, to stay portable.

use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, Tool};
use serde_json::json;

use super::{Outcome, text, without_arguments};
use crate::assets::pixel_base64;
use crate::wire::wire;

pub fn tools() -> Vec<Tool> {
    let string = json!({"type": "string"});
    vec![
        without_arguments("test_embedded_resource", "Gives an embedded resource."),
        without_arguments("test_multiple_content_types", "Gives text, an image and a resource."),
        // One scenario compares the whole text, so it cannot be in an envelope.
        wire!({
            "name": "greet",
            "description": "Says hello.",
            "inputSchema": {"type": "object", "properties": {"name": string}},
        }),
        wire!({
            "name": "json_schema_2020_12_tool",
            "description": "Repeats its arguments. Its schema uses references and conditions.",
            "inputSchema": {
                "$schema": "https://json-schema.org/draft/2020-12/schema",
                "$defs": {
                    "address": {
                        "$anchor": "addressDef",
                        "type": "object",
                        "properties": {"street": string, "city": string},
                    },
                },
                "type": "object",
                "properties": {
                    "name": string,
                    "address": {"$ref": "#/$defs/address"},
                    "contactMethod": {"type": "string", "enum": ["phone", "email"]},
                    "phone": string,
                    "email": string,
                },
                "additionalProperties": false,
                "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
                "if": {
                    "properties": {"contactMethod": {"const": "phone"}},
                    "required": ["contactMethod"],
                },
                "then": {"required": ["phone"]},
                "else": {"required": ["email"]},
            },
        }),
        wire!({
            "name": "routed_by_header",
            "description": "Repeats its argument, which also travels as a header.",
            "inputSchema": {
                "type": "object",
                "properties": {"region": {"type": "string", "x-mcp-header": "Region"}},
                "required": ["region"],
            },
        }),
        wire!({
            "name": "breaks_its_schema",
            "description": "Gives a reply that a client which checks output schemas must refuse.",
            "inputSchema": {"type": "object", "properties": {}},
            "outputSchema": {"type": "object", "properties": {"value": string}},
        }),
    ]
}

pub fn call(call: &CallToolRequestParams) -> Option<Outcome<CallToolResponse>> {
    let embedded = json!({
        "type": "resource",
        "resource": {"uri": "test://embedded-resource", "mimeType": "text/plain", "text": "Inside."},
    });
    let result: CallToolResult = match &*call.name {
        "test_embedded_resource" => wire!({"content": [embedded]}),
        "test_multiple_content_types" => wire!({"content": [
            {"type": "text", "text": "An image and a resource follow."},
            {"type": "image", "data": pixel_base64(), "mimeType": "image/png"},
            embedded,
        ]}),
        "greet" => {
            let name = call.arguments.as_ref().and_then(|given| given.get("name")?.as_str());
            text(format!("Hello, {}!", name.unwrap_or("stranger")))
        }
        "json_schema_2020_12_tool" | "routed_by_header" => text(json!(call.arguments).to_string()),
        "breaks_its_schema" => CallToolResult::structured(json!({"value": 1})),
        _ => return None,
    };
    Some(Ok(result.into()))
}
