//! What a server answered.

use serde::Serialize;
use serde_json::Value;

/// The `result` or the `error` of a JSON-RPC response, as the server wrote it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Result(Value),
    Error(Value),
}

impl Reply {
    pub fn body(&self) -> &Value {
        match self {
            Self::Result(body) | Self::Error(body) => body,
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Self::Error(_)) || self.body()["isError"] == true
    }

    pub fn exit_code(&self) -> u8 {
        self.is_error().into()
    }

    /// An error with `change` made to each of its strings. A success stays as it is.
    pub(crate) fn map_error_text(mut self, change: impl Fn(&str) -> String) -> Self {
        if self.is_error() {
            let (Self::Result(body) | Self::Error(body)) = &mut self;
            map_strings(body, &change);
        }
        self
    }

    /// The words in the reply: its text blocks, or the error's message.
    pub fn text(&self) -> String {
        match self {
            Self::Error(error) => error["message"].as_str().unwrap_or_default().to_owned(),
            Self::Result(result) => {
                let blocks = result["content"].as_array().into_iter().flatten();
                let texts: Vec<_> = blocks.filter_map(|block| block["text"].as_str()).collect();
                texts.join("\n")
            }
        }
    }
}

fn map_strings(value: &mut Value, change: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_strings(item, change)),
        Value::Object(members) => members.values_mut().for_each(|item| map_strings(item, change)),
        _ => {}
    }
}
