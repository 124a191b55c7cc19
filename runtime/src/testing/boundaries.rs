//! Tries every tool at the edges of its contract.

use serde_json::{Value, json};

use super::cases::{Case, of_fields};
use super::rehearsal::Rehearsal;
use super::{Client, Reply};
use crate::contract::Code;
use crate::contract::text::one_line;
use crate::error::Error;
use crate::mcp::Server;

/// Codes that mean a fault in the tool, whatever it was asked.
const BUGS: [Code; 2] = [Code::ExecInternal, Code::OutputInvalid];

/// Calls every tool of `server` with cases made from its contract, and returns how many it tried.
///
/// For each parameter, at any depth, the cases are `min - 1`, `min`, `max`, `max + 1`, a wrong
/// type, leaving it out, and an unknown key beside it. One outside the contract must be refused
/// with the right code at the right field. One inside must be accepted, which fails if a bound
/// cannot be reached within the server's limits.
///
/// A read-only tool also runs on the accepted cases, and must not panic or end in `EXEC_INTERNAL`
/// or `OUTPUT_INVALID`. The body of any other tool never runs. Give an `example` to a required
/// parameter whose value cannot be made up, such as one with a `pattern`.
///
/// The error lists every case that went wrong. It passes even if no body gets past its first line:
/// the `Verifier` of the crate `failure-first-verify` says what was tested, and tests more.
pub async fn check_boundaries(server: &Server) -> Result<usize, Error> {
    server.check()?;
    let mut tools = server.dispatcher.catalog.all();
    tools.retain(|tool| tool.built_in.is_none());
    let client = Client::connect(Rehearsal::new(server).harmless(&tools)).await?;
    let mut tried = 0;
    let mut problems = Vec::new();
    for tool in tools {
        for case in of_fields(&tool.parameters.fields, 0) {
            let reply = outcome(&client, &tool.name, case.value.clone()).await;
            if let Some(expected) = unmet(&case, &reply) {
                problems.push(format!(
                    "{} {}: expected {expected}, got {}",
                    tool.name,
                    one_line(&case.value.to_string(), 200),
                    one_line(reply.text(), 400)
                ));
            }
            tried += 1;
        }
    }
    Error::unless_none(&problems).map(|()| tried)
}

/// The reply or, for a task, the one that it ends with if that comes soon.
async fn outcome(client: &Client, tool: &str, arguments: Value) -> Reply {
    let reply = client.call(tool, arguments).await;
    let Some(id) = reply.json()["task_id"].as_str().or(reply.failure()["task_id"].as_str()) else {
        return reply;
    };
    client.call("task_status", json!({"task_id": id, "wait_seconds": 1})).await;
    client.call("task_cancel", json!({"task_id": id})).await
}

/// What was expected of `reply`, if it is not that.
fn unmet(case: &Case, reply: &Reply) -> Option<String> {
    let faults = reply.failure()["faults"].as_array().map_or(&[][..], Vec::as_slice);
    let path = &case.path;
    if let Some(code) = case.fault {
        let is_found =
            faults.iter().any(|fault| fault["code"] == code.as_str() && fault["field"] == **path);
        // The server's own limits are met first, and name no field.
        let is_too_large =
            faults.iter().any(|fault| fault["code"] == code.as_str() && fault["field"].is_null());
        let is_uncounted = !reply.failure()["more_faults"].is_null();
        return (!is_found && !is_too_large && !is_uncounted)
            .then(|| format!("{code} at '{path}'"));
    }
    // The tool's own rules across fields are `PARAM_INVALID`, and may refuse a made-up value.
    let is_refused = faults.iter().any(|fault| {
        fault["code"] == Code::ParamOutOfRange.as_str()
            && (fault["field"] == **path || fault["field"].is_null())
    });
    if is_refused {
        return Some(format!("'{path}' to be accepted"));
    }
    BUGS.iter()
        .any(|bug| reply.code() == Some(bug.as_str()))
        .then(|| "a result or a classed failure".to_owned())
}
