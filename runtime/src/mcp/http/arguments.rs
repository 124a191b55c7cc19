//! Prepares a request's body before rmcp reads it, and cuts what rmcp's refusals repeat of it.

use std::collections::BTreeMap;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http::{Method, StatusCode, header};
use rmcp::model::{ErrorCode, JsonRpcError};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::mcp::Server;
use crate::mcp::message::{self, Kind, Refusal, SHORT, error_response, shorten, wording};

/// A message in which rmcp finds no fault that it would quote. Reading one builds none of its values.
#[derive(Deserialize)]
struct Ordinary {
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

/// Middleware. The body has been admitted, so it is whole and in memory.
pub(super) async fn set_aside(
    State(server): State<Server>,
    request: Request,
    next: Next,
) -> Response {
    if request.method() != Method::POST {
        return next.run(request).await;
    }
    let (mut parts, body) = request.into_parts();
    let mut json = Vec::from(to_bytes(body, usize::MAX).await.unwrap_or_default());
    let mut refused = None;
    if json.len() > SHORT || serde_json::from_slice::<Ordinary>(&json).is_err() {
        parts.headers.remove(header::CONTENT_LENGTH);
        let stand_in = |tool: &str, arguments: &Value| mirrored_for(&server, tool, arguments);
        match message::prepare(&mut json, &server, false, stand_in) {
            Ok(prepared) => _ = prepared.sent.map(|sent| parts.extensions.insert(sent)),
            // rmcp checks the host and the origin, and then refuses the empty body.
            Err(refusal) => refused = Some(refuse(&std::mem::take(&mut json), &refusal)),
        }
    }
    let response = next.run(Request::from_parts(parts, json.into())).await;
    let is_json =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|it| it == "application/json");
    if response.status() != StatusCode::BAD_REQUEST || !is_json {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    parts.headers.remove(header::CONTENT_LENGTH);
    let body = match refused {
        Some(answer) => answer.into(),
        None => shortened(to_bytes(body, usize::MAX).await.unwrap_or_default()),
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
