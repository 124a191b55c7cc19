//! Prompts and resources, added through a handle.

use std::future::ready;

use failure_first::{Error, Handle};
use rmcp::model::JsonObject;
use serde_json::{Value, json};

use crate::assets::pixel_base64;
use crate::wire::wire;

pub fn add_documents(handle: &Handle) -> Result<(), Error> {
    resource(handle, "static-text", "text/plain", ("text", "A resource of one line.".into()))?;
    resource(handle, "static-binary", "image/png", ("blob", pixel_base64()))?;
    resource(handle, "watched-resource", "text/plain", ("text", "Nothing has changed.".into()))?;

    prompt(handle, "test_simple_prompt", &[], |_| vec![text("Say hello.")])?;
    prompt(handle, "test_prompt_with_arguments", &["arg1", "arg2"], |given| {
        vec![text(&format!("Compare {} with {}.", given["arg1"], given["arg2"]))]
    })?;
    prompt(handle, "test_prompt_with_embedded_resource", &["resourceUri"], |given| {
        let resource =
            json!({"uri": given["resourceUri"], "mimeType": "text/plain", "text": "Hi."});
        vec![json!({"type": "resource", "resource": resource}), text("Summarise this.")]
    })?;
    prompt(handle, "test_prompt_with_image", &[], |_| {
        let image = json!({"type": "image", "data": pixel_base64(), "mimeType": "image/png"});
        vec![image, text("Name the colour.")]
    })
}

fn resource(
    handle: &Handle,
    name: &str,
    mime_type: &'static str,
    (kind, content): (&'static str, String),
) -> Result<(), Error> {
    let uri = format!("test://{name}");
    let description = format!("A fixed {kind}.");
    let listed =
        wire!({"uri": uri, "name": name, "description": description, "mimeType": mime_type});
    handle.add_resource(listed, move || {
        ready(Ok(wire!({"contents": [{"uri": uri, "mimeType": mime_type, kind: content}]})))
    })
}

fn prompt(
    handle: &Handle,
    name: &str,
    required: &[&str],
    blocks: fn(&JsonObject) -> Vec<Value>,
) -> Result<(), Error> {
    let arguments =
        Value::from_iter(required.iter().map(|it| json!({"name": it, "required": true})));
    let listed = wire!({"name": name, "description": "A sample prompt.", "arguments": arguments});
    handle.add_prompt(listed, move |given| async move {
        let messages = blocks(&given).into_iter().map(|it| json!({"role": "user", "content": it}));
        Ok(wire!({"messages": Value::from_iter(messages)}))
    })
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}
