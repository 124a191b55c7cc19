//! A client's message as text, on its way to rmcp.
//!
//! rmcp copies a message several times over as it tries each kind, and its errors quote what it
//! cannot read. So our transports first weigh a message, and take a call's arguments out of it.

mod members;
mod outline;
mod refusal;
pub(super) mod wording;

use std::ops::Range;

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, RequestId};
use serde::de::IgnoredAny;
use serde_json::Value;

use self::members::{member, members};
pub(super) use self::outline::Kind;
#[cfg(feature = "stdio")]
pub(super) use self::outline::Outline;
pub(super) use self::refusal::{Refusal, error_response, shorten};
use super::Server;
use super::sent_arguments::SentArguments;
use crate::input::{SizeLimits, Weight};

/// A message of up to this many bytes cannot take much memory, so it need not be weighed.
pub(super) const SHORT: usize = 1024;

/// Room for the rest of a request, beside arguments that are at their limits.
const SPARE_BYTES: usize = 64 * 1024;
const SPARE_VALUES: usize = 10_000;

/// What a value outside a call's arguments counts for, as rmcp will make copies of it.
const COPIES: usize = 5;

/// The deepest JSON that serde_json parses.
const MAX_DEPTH: usize = 127;

/// What [`prepare`] has found.
pub(super) struct Prepared {
    /// The arguments that were taken out.
    pub sent: Option<SentArguments>,
    /// About how much memory the message takes once it is parsed.
    #[cfg_attr(not(feature = "stdio"), expect(dead_code))]
    pub memory: usize,
}

/// Where a call's parts are in its text.
struct CallParts {
    tool: String,
    arguments: Range<usize>,
}

/// Makes `json` safe for rmcp to parse. In place of a call's arguments, it leaves the object that
/// `stand_in` makes of the tool's name and those arguments.
///
/// The answer to a request of ours may hold media, so with `awaits_answers` it may have any length.
pub(super) fn prepare(
    json: &mut Vec<u8>,
    server: &Server,
    awaits_answers: bool,
    stand_in: impl FnOnce(&str, &Value) -> Value,
) -> Result<Prepared, Refusal> {
    serde_json::from_slice::<IgnoredAny>(json).map_err(Refusal::NotJson)?;
    match json.trim_ascii_start().first() {
        Some(b'{') => {}
        Some(b'[') => return Err(Refusal::Batch),
        _ => return Err(Refusal::NotJsonRpc),
    }
    let method = member(json, "method");
    let is_call = method
        .clone()
        .and_then(|at| short_text(&json[at]))
        .is_some_and(|method| method == "tools/call");
    let call = if is_call { call_parts(json)? } else { None };

    let limits = server.dispatcher.argument_rules.size;
    let Some(CallParts { tool, arguments: at }) = call else {
        let weight = Weight::of_json(json);
        let is_answer = method.is_none() && awaits_answers;
        let bytes = if is_answer { 0 } else { json.len() };
        check_rest(Weight { bytes, ..weight }, Weight::default(), limits)?;
        return Ok(Prepared { sent: None, memory: weight.memory() });
    };

    let weight = Weight::of_json(&json[at.clone()]);
    if weight.depth + 2 > MAX_DEPTH {
        return Err(Refusal::TooDeep);
    }
    let is_foreign = server.wrapped.is_some() && !server.dispatcher.catalog.contains(&tool);
    // Just past the limit on bytes, a tool's own bounds may have more to say. A wrapped tool is not
    // under that limit.
    let refusal = if weight.values > limits.values {
        Some(limits.too_wide())
    } else if weight.bytes > limits.bytes.saturating_add(SPARE_BYTES) && !is_foreign {
        Some(limits.too_large())
    } else {
        None
    };
    let built = if refusal.is_some() { Weight::default() } else { weight };
    let rest = Weight::of_json_without(json, at.clone());
    check_rest(Weight { bytes: json.len() - at.len(), ..rest }, built, limits)?;

    let mut sent = match refusal {
        Some(failure) => Err(failure),
        None => Ok(serde_json::from_slice(&json[at.clone()]).map_err(Refusal::NotJson)?),
    };
    json.drain(at.clone());
    json.shrink_to_fit();
    let mut memory = built.memory() + rest.memory();
    if let Ok(Value::String(text)) = &sent {
        let spelt = Weight::of_json(text.as_bytes());
        if spelt.values <= limits.values {
            memory += spelt.memory();
        }
        // Our own tools read the text themselves, and report that as a repair.
        if is_foreign && spelt.values > limits.values {
            sent = Err(limits.too_wide());
        } else if is_foreign && let Ok(object) = serde_json::from_str(text) {
            sent = Ok(Value::Object(object));
        }
    }
    let stand_in = stand_in(&tool, sent.as_ref().unwrap_or(&Value::Null));
    json.splice(at.start..at.start, stand_in.to_string().into_bytes());
    Ok(Prepared { sent: Some(SentArguments(sent)), memory })
}

/// `None` for a call without arguments. An `Err` is for params that rmcp's error would quote.
fn call_parts(json: &[u8]) -> Result<Option<CallParts>, Refusal> {
    let Some(params) = member(json, "params") else { return Ok(None) };
    let mut tool = String::new();
    let mut arguments = None;
    for (key, at) in members(json, params.start) {
        match key.as_str() {
            "name" => tool = short_text(&json[at]).unwrap_or_default(),
            "arguments" if arguments.is_some() => return Err(Refusal::BadCall),
            "arguments" => arguments = Some(at),
            "inputResponses" if json[at.start] != b'{' => return Err(Refusal::BadCall),
            _ => {}
        }
    }
    Ok(arguments.map(|arguments| CallParts { tool, arguments }))
}

/// The id of the request that `message` cancels, if it is a cancel.
pub(super) fn cancelled_id(message: &mut ClientJsonRpcMessage) -> Option<&mut RequestId> {
    let ClientJsonRpcMessage::Notification(notice) = message else { return None };
    match &mut notice.notification {
        ClientNotification::CancelledNotification(cancel) => cancel.params.request_id.as_mut(),
        _ => None,
    }
}

fn short_text(json: &[u8]) -> Option<String> {
    if json.len() > SHORT {
        return None;
    }
    serde_json::from_slice(json).ok()
}

/// What rmcp parses may have what the arguments leave, and its bytes count as they are written.
/// A limit that was lowered is meant for arguments alone, and must not keep a session from opening.
fn check_rest(rest: Weight, arguments: Weight, limits: SizeLimits) -> Result<(), Refusal> {
    let default = SizeLimits::default();
    let bytes = limits.bytes.max(default.bytes).saturating_sub(arguments.bytes);
    let values = limits.values.max(default.values).saturating_sub(arguments.values);
    let max_bytes = bytes.saturating_add(SPARE_BYTES);
    let max_values = values.saturating_add(SPARE_VALUES) / COPIES;
    if rest.depth > MAX_DEPTH {
        Err(Refusal::TooDeep)
    } else if rest.values > max_values {
        Err(Refusal::RestTooWide(max_values))
    } else if rest.bytes > max_bytes {
        Err(Refusal::RestTooLong(max_bytes))
    } else {
        Ok(())
    }
}
