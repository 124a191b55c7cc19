//! The arguments of a call, which our transports take out of a request before rmcp reads it.
//!
//! rmcp would copy large ones several times over. It refuses any that are not an object, such as
//! those that a client sent as JSON text, with an error that quotes them.

use serde_json::{Map, Value};

use super::{RequestContext, wording};
use crate::contract::Failure;

/// The member as it was sent, or why it was too large to build. It is in the extensions of the
/// request, or of its HTTP request.
#[derive(Clone)]
pub(super) struct SentArguments(pub Result<Value, Failure>);

impl SentArguments {
    pub(super) fn in_context(context: &RequestContext) -> Option<&Self> {
        match context.extensions.get::<http::request::Parts>() {
            Some(request) => request.extensions.get(),
            None => context.extensions.get(),
        }
    }

    /// What a wrapped handler is given. For its tools, text that spells out an object has been parsed.
    pub(super) fn for_wrapped(self) -> Result<Option<Map<String, Value>>, Failure> {
        match self.0? {
            Value::Object(arguments) => Ok(Some(arguments)),
            Value::Null => Ok(None),
            Value::String(text) if text.trim().is_empty() => Ok(None),
            _ => Err(wording::arguments_are_no_object()),
        }
    }
}
