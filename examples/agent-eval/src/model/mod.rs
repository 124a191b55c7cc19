//! The model under test, behind an OpenAI-compatible chat endpoint.

mod conversation;
mod endpoint;
mod prompt;

pub use conversation::{Conversation, Turn};
pub use endpoint::Endpoint;

/// How tools and calls travel between the harness and the model.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Calling {
    /// The API's `tools` and `tool_calls`.
    Native,
    /// The API's `tools`, and calls in the text: for a model whose chat template lists tools, but
    /// neither writes nor reads `tool_calls`.
    Template,
    /// Tools in the system message and calls in the text, for a model without native tool calling.
    Prompt,
}

/// A model, and how to talk to it.
pub struct Model {
    /// Where it is served.
    pub endpoint: Endpoint,
    /// Its name there.
    pub name: String,
    /// How it calls tools.
    pub calling: Calling,
    /// Members added to every request, over the defaults. A null removes one.
    pub settings: serde_json::Map<String, serde_json::Value>,
}
