//! What a server asks of a client on the modern revision, and where the answer is found.

use rmcp::model::{ClientCapabilities, InputRequest, InputRequiredResult, InputResponses};
use serde_json::{Value, json};

use crate::wire::wire;

#[derive(Clone, Copy)]
pub struct Question {
    pub key: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Form { field: &'static str, of_type: &'static str },
    Model,
    Roots,
}

impl Question {
    /// A form with one text field.
    pub const fn text(key: &'static str, field: &'static str) -> Self {
        Self { key, kind: Kind::Form { field, of_type: "string" } }
    }

    /// A form with one checkbox.
    pub const fn yes_or_no(key: &'static str, field: &'static str) -> Self {
        Self { key, kind: Kind::Form { field, of_type: "boolean" } }
    }

    pub const fn model(key: &'static str) -> Self {
        Self { key, kind: Kind::Model }
    }

    pub const fn roots(key: &'static str) -> Self {
        Self { key, kind: Kind::Roots }
    }

    pub fn suits(self, client: &ClientCapabilities) -> bool {
        match self.kind {
            Kind::Form { .. } => client.elicitation.is_some(),
            Kind::Model => client.sampling.is_some(),
            Kind::Roots => client.roots.is_some(),
        }
    }

    pub fn needs(self) -> ClientCapabilities {
        match self.kind {
            Kind::Form { .. } => wire!({"elicitation": {}}),
            Kind::Model => wire!({"sampling": {}}),
            Kind::Roots => wire!({"roots": {}}),
        }
    }

    pub fn request(self) -> InputRequest {
        match self.kind {
            Kind::Form { field, of_type } => wire!({
                "method": "elicitation/create",
                "params": {
                    "message": format!("Fill in {field}."),
                    "requestedSchema": {
                        "type": "object",
                        "properties": {field: {"type": of_type}},
                        "required": [field],
                    },
                },
            }),
            Kind::Model => {
                let message =
                    json!({"role": "user", "content": {"type": "text", "text": "Hello."}});
                wire!({
                    "method": "sampling/createMessage",
                    "params": {"messages": [message], "maxTokens": 100},
                })
            }
            Kind::Roots => wire!({"method": "roots/list", "params": {}}),
        }
    }

    /// `None` if the answer is missing or has the wrong shape.
    pub fn answer(self, responses: Option<&InputResponses>) -> Option<&Value> {
        let response = responses?.get(self.key)?;
        match self.kind {
            Kind::Form { field, .. } => response.get("content")?.get(field),
            Kind::Model => response.get("content"),
            Kind::Roots => response.get("roots"),
        }
    }
}

pub fn ask(questions: &[Question], state: Option<String>) -> InputRequiredResult {
    let requests = questions.iter().map(|question| (question.key.to_owned(), question.request()));
    InputRequiredResult::new(Some(requests.collect()), state)
}
