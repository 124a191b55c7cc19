//! Prepares a request's body before rmcp reads it, and cuts what rmcp's refusals repeat of it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use axum::body::{Body, Bytes, to_bytes};
use axum::response::Response;
use http::request::Parts;
use http::{StatusCode, header};
use rmcp::model::{ErrorCode, JsonRpcError};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::mcp::Server;
use crate::mcp::message::{self, Kind, Refusal, SHORT, error_response, shorten, wording};

/// A message in which rmcp finds no fault that it would quote. Reading one builds none of its values.
#[derive(Deserialize)]
struct Ordinary<'a> {
    #[serde(borrow, default)]
    method: Cow<'a, str>,
    #[serde(rename = "params")]
    _params: Option<OrdinaryParams>,
}

#[derive(Deserialize)]
struct OrdinaryParams {
    #[serde(rename = "arguments", default)]
    _arguments: BTreeMap<String, IgnoredAny>,
    #[serde(rename = "inputResponses", default)]
    _input_responses: BTreeMap<String, IgnoredAny>,
}

/// What [`prepare`] has found a body to be.
pub(super) enum Posted {
    Call,
    /// It cannot be served, and this is the answer.
    Refused(String),
    /// Any other message, or a long call without arguments.
    Other,
}

/// Takes out the arguments that rmcp should not read.
///
/// A body that is refused is emptied. rmcp checks the host and the origin, and then refuses it too.
pub(super) fn prepare(request: &mut Parts, json: &mut Vec<u8>, server: &Server) -> Posted {
    if json.len() <= SHORT
        && let Ok(Ordinary { method, .. }) = serde_json::from_slice(json)
    {
        return if method == "tools/call" { Posted::Call } else { Posted::Other };
    }
    request.headers.remove(header::CONTENT_LENGTH);
    let stand_in = |tool: &str, arguments: &Value| mirrored_for(server, tool, arguments);
    match message::prepare(json, server, false, stand_in).map(|prepared| prepared.sent) {
        Ok(Some(sent)) => {
            request.extensions.insert(sent);
            Posted::Call
        }
        Ok(None) => Posted::Other,
        Err(refusal) => Posted::Refused(refuse(&std::mem::take(json), &refusal)),
    }
}

/// If rmcp has refused the body, puts our answer in place of its own, or else shortens that.
pub(super) async fn reword_refusal(response: Response, posted: Posted) -> Response {
    let is_json =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == "application/json");
    if response.status() != StatusCode::BAD_REQUEST || !is_json {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    parts.headers.remove(header::CONTENT_LENGTH);
    let body = match posted {
        Posted::Refused(answer) => answer.into(),
        Posted::Call | Posted::Other => {
            shortened(to_bytes(body, usize::MAX).await.unwrap_or_default())
        }
    };
    Response::from_parts(parts, body)
}

fn refuse(json: &[u8], refusal: &Refusal) -> String {
    let mut error = refusal.to_error();
    // That is what rmcp answers, and so what clients over HTTP know.
    if let Refusal::TooDeep = refusal {
        error.code = ErrorCode::PARSE_ERROR;
    }
    let id = if let Kind::Request(id) = Kind::of(json) { Some(id) } else { None };
    error_response(id, &error)
}

fn shortened(json: Bytes) -> Body {
    let Ok(mut response) = serde_json::from_slice::<JsonRpcError>(&json) else {
        return json.into();
    };
    let error = &mut response.error;
    if let Some((header, _)) = error.message.split_once(" header `")
        && header.starts_with("Mcp-Param-")
    {
        error.message = wording::header_differs(header).into();
    }
    shorten(error);
    serde_json::to_vec(&response).map_or_else(|_| json.into(), Body::from)
}

/// The arguments that rmcp compares with the `Mcp-Param-*` headers. Only a wrapped tool has any.
fn mirrored_for(server: &Server, tool: &str, arguments: &Value) -> Value {
    let tool = server.wrapped.handler().get_tool(tool);
    mirrored(tool.as_ref().and_then(|tool| tool.input_schema.get("properties")), arguments)
}

fn mirrored(properties: Option<&Value>, arguments: &Value) -> Value {
    let properties = properties.and_then(Value::as_object).into_iter().flatten();
    let members = properties.filter_map(|(name, schema)| {
        let value = match arguments.get(name)? {
            inner @ Value::Object(_) => mirrored(schema.get("properties"), inner),
            Value::Array(_) => return None,
            plain => schema.get("x-mcp-header").map(|_| plain.clone())?,
        };
        Some((name.clone(), value))
    });
    members.collect::<Map<_, _>>().into()
}
