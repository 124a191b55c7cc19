//! An `arguments` member that is not an object, such as one that a client sent as JSON text.
//!
//! rmcp refuses such a call before any handler sees it, with an error that quotes the member. So
//! our transports take the member out before rmcp reads the request, and send it along beside it.

use serde_json::{Map, Value};

use super::{RequestContext, wording};
use crate::contract::Failure;

/// The member as it was sent. It is in the extensions of the request, or of its HTTP request.
#[derive(Clone)]
pub(super) struct SentArguments(pub Value);

impl SentArguments {
    /// Takes the member out of `message`, if that is a call and the member is not an object.
    ///
    /// Text that spells out an object leaves that object in its place. It is what a wrapped handler
    /// gets, and what rmcp compares with the `Mcp-Param-*` headers.
    #[cfg(any(feature = "stdio", feature = "http"))]
    pub(super) fn take_from_message(message: &mut Value) -> Option<Self> {
        if message.get("method")? != "tools/call" {
            return None;
        }
        let params = message.get_mut("params")?.as_object_mut()?;
        if params.get("arguments")?.is_object() {
            return None;
        }
        let sent = params.remove("arguments")?;
        if let Some(object) = sent.as_str().and_then(|text| serde_json::from_str(text).ok()) {
            params.insert("arguments".to_owned(), Value::Object(object));
        }
        Some(Self(sent))
    }

    /// It is removed, so that it is not taken for that of a call which a wrapped handler makes.
    pub(super) fn take_from_context(context: &mut RequestContext) -> Option<Self> {
        match context.extensions.get_mut::<http::request::Parts>() {
            Some(request) => request.extensions.remove(),
            None => context.extensions.remove(),
        }
    }

    /// Whether a wrapped handler can be given the call. `parsed` is what was left in the member's place.
    pub(super) fn check_for_wrapped(
        &self,
        parsed: Option<&Map<String, Value>>,
    ) -> Result<(), Failure> {
        let is_absent =
            self.0.is_null() || self.0.as_str().is_some_and(|text| text.trim().is_empty());
        if parsed.is_some() || is_absent { Ok(()) } else { Err(wording::arguments_are_no_object()) }
    }
}
