//! The messages of one episode.

use anyhow::Result;
use rmcp::model::Tool;
use serde_json::{Value, json};

use super::endpoint::Completion;
use super::{Calling, Model, prompt};
use crate::grade::yes_or_no;
use crate::record::{Call, Exchange};

const ROLE: &str = "You complete the user's request by calling tools.";
/// Nine letters and digits, the one form of id that every provider takes.
const REPLAY_ID: &str = "replay001";

/// What the model said and called in one turn.
pub struct Turn {
    /// Its text.
    pub text: String,
    /// Its calls.
    pub calls: Vec<Call>,
    /// Whether the token limit ended it.
    pub is_cut_off: bool,
}

/// A chat with the model.
pub struct Conversation<'a> {
    model: &'a Model,
    tools: Vec<Value>,
    messages: Vec<Value>,
}

impl<'a> Conversation<'a> {
    /// Offers `tools` as agents do: name, description and input schema, unchanged.
    pub fn new(model: &'a Model, tools: &[Tool], request: &str) -> Self {
        let function = |tool: &Tool| {
            json!({"type": "function", "function": {
                "name": tool.name, "description": tool.description, "parameters": tool.input_schema,
            }})
        };
        let system = match model.calling {
            Calling::Native | Calling::Template => ROLE.to_owned(),
            Calling::Prompt => format!("{ROLE}\n\n{}", prompt::offer(tools)),
        };
        Self {
            model,
            tools: tools.iter().map(function).collect(),
            messages: vec![message("system", &system), message("user", request)],
        }
    }

    /// Adds an exchange as if the model had made the call.
    pub fn replay(&mut self, exchange: &Exchange) {
        let Call { name, arguments } = &exchange.call;
        self.messages.push(match self.model.calling {
            Calling::Native => json!({"role": "assistant", "content": null, "tool_calls": [{
                "id": REPLAY_ID,
                "type": "function",
                "function": {"name": name, "arguments": arguments.to_string()},
            }]}),
            Calling::Template => message("assistant", &prompt::write_call(&exchange.call)),
            Calling::Prompt => message("assistant", &prompt::write_call_list(&exchange.call)),
        });
        self.show(std::slice::from_ref(exchange));
    }

    /// Shows the model the replies to its latest calls.
    pub fn show(&mut self, exchanges: &[Exchange]) {
        match self.model.calling {
            Calling::Native => {
                let calls =
                    self.messages.last().map(|turn| turn["tool_calls"].clone()).unwrap_or_default();
                self.messages.extend(exchanges.iter().enumerate().map(|(index, exchange)| {
                    json!({"role": "tool", "tool_call_id": calls[index]["id"], "content": exchange.reply.text})
                }));
            }
            Calling::Template => {
                self.messages.extend(exchanges.iter().map(|it| message("tool", &it.reply.text)));
            }
            Calling::Prompt => self.messages.push(message("user", &prompt::results(exchanges))),
        }
    }

    /// Lets the model speak.
    pub async fn next_turn(&mut self) -> Result<Turn> {
        let Completion { message: reply, is_cut_off, .. } = self.send(&self.messages).await?;
        let text = text_of(&reply);
        let mut calls: Vec<_> = match self.model.calling {
            Calling::Native => {
                reply["tool_calls"].as_array().into_iter().flatten().map(native_call).collect()
            }
            Calling::Template | Calling::Prompt => prompt::read_calls(&text),
        };
        if is_cut_off {
            // Arguments that end midway are no mistake of the model's.
            calls.pop_if(|last| !last.arguments.is_object());
        }
        self.messages.push(reply);
        Ok(Turn { text, calls, is_cut_off })
    }

    /// Asks a yes-or-no question about the latest reply, and leaves no trace of it in the chat.
    /// `None` if the token limit ended the answer before its yes or no.
    pub async fn ask_aside(&self, question: &str) -> Result<Option<String>> {
        let question = format!("{question} Answer yes or no, without calling a tool.");
        let mut messages = self.messages.clone();
        match (self.model.calling, messages.last_mut()) {
            (Calling::Prompt, Some(last)) => {
                // Some chat templates refuse two user messages in a row.
                *last = message("user", &format!("{}\n\n{question}", text_of(last)));
            }
            _ => messages.push(message("user", &question)),
        }
        let Completion { message, is_cut_off, .. } = self.send(&messages).await?;
        Ok(Some(text_of(&message)).filter(|answer| !is_cut_off || yes_or_no(answer).is_some()))
    }

    /// The size of the chat so far, as the endpoint counts it.
    pub async fn prompt_tokens(&self) -> Result<Option<u64>> {
        Ok(self.send(&self.messages).await?.prompt_tokens)
    }

    async fn send(&self, messages: &[Value]) -> Result<Completion> {
        let mut request = serde_json::Map::new();
        request.insert("model".into(), json!(self.model.name));
        request.insert("messages".into(), json!(messages));
        request.insert("temperature".into(), json!(0));
        if self.model.calling != Calling::Prompt && !self.tools.is_empty() {
            request.insert("tools".into(), json!(self.tools));
        }
        request.extend(self.model.settings.clone());
        request.retain(|_, value| !value.is_null());
        self.model.endpoint.complete(request.into()).await
    }
}

fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

fn text_of(message: &Value) -> String {
    message["content"].as_str().unwrap_or_default().to_owned()
}

fn native_call(call: &Value) -> Call {
    let function = &call["function"];
    let arguments = match &function["arguments"] {
        Value::String(text) if text.trim().is_empty() => json!({}),
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| json!(text)),
        other => other.clone(),
    };
    Call { name: function["name"].as_str().unwrap_or_default().to_owned(), arguments }
}
