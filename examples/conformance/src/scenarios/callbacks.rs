//! Tools that ask the client in the middle of a call, as the older revision allows.

use failure_first::prelude::*;
use rmcp::model::{ClientCapabilities, ServerRequest};
use serde_json::{Value, json};

use crate::wire::wire;

pub fn tools() -> ToolSet {
    tools![
        test_sampling,
        test_elicitation,
        test_elicitation_sep1034_defaults,
        test_elicitation_sep1330_enums,
    ]
}

/// Passes a prompt to the client's model.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 2000))]
async fn test_sampling(
    /// What to ask the model.
    #[bounds(min_len = 1, max_len = 1000)]
    prompt: String,
    context: Context,
) -> Result<Json<Value>, Failure> {
    let request = wire!({
        "method": "sampling/createMessage",
        "params": {
            "messages": [{"role": "user", "content": {"type": "text", "text": prompt}}],
            "maxTokens": 100,
        },
    });
    ask(&context, request, |client| client.sampling.is_some()).await
}

/// Asks the user for a name and an email address.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 2000))]
async fn test_elicitation(
    /// What to show the user.
    #[bounds(min_len = 1, max_len = 1000)]
    message: String,
    context: Context,
) -> Result<Json<Value>, Failure> {
    let form = json!({
        "type": "object",
        "properties": {"username": {"type": "string"}, "email": {"type": "string"}},
        "required": ["username", "email"],
    });
    elicit(&context, &message, form).await
}

/// Shows the user a form with a default of each type.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 2000))]
async fn test_elicitation_sep1034_defaults(context: Context) -> Result<Json<Value>, Failure> {
    let fields = json!({
        "name": {"type": "string", "default": "John Doe"},
        "age": {"type": "integer", "default": 30},
        "score": {"type": "number", "default": 95.5},
        "status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
        "verified": {"type": "boolean", "default": true},
    });
    elicit(&context, "Check the profile.", json!({"type": "object", "properties": fields})).await
}

/// Shows the user a form with each kind of choice.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 2000))]
async fn test_elicitation_sep1330_enums(context: Context) -> Result<Json<Value>, Failure> {
    let plain = json!({"type": "string", "enum": ["option1", "option2", "option3"]});
    let titled = json!([{"const": "value1", "title": "One"}, {"const": "value2", "title": "Two"}]);
    let fields = json!({
        "untitledSingle": plain,
        "titledSingle": {"type": "string", "oneOf": titled},
        "legacyEnum": {"type": "string", "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"]},
        "untitledMulti": {"type": "array", "items": plain},
        "titledMulti": {"type": "array", "items": {"anyOf": titled}},
    });
    elicit(&context, "Choose.", json!({"type": "object", "properties": fields})).await
}

async fn elicit(context: &Context, message: &str, form: Value) -> Result<Json<Value>, Failure> {
    let request = wire!({
        "method": "elicitation/create",
        "params": {"message": message, "requestedSchema": form},
    });
    ask(context, request, |client| client.elicitation.is_some()).await
}

async fn ask(
    context: &Context,
    request: ServerRequest,
    can_answer: fn(ClientCapabilities) -> bool,
) -> Result<Json<Value>, Failure> {
    let client = context
        .request()
        .filter(|it| !super::is_modern(it) && it.client_capabilities().is_some_and(can_answer))
        .ok_or_else(|| {
            Failure::rejected(
                "this client cannot be asked during a call",
                "Connect with revision 2025-11-25, and declare sampling and elicitation.",
            )
        })?;
    Ok(Json(serde_json::to_value(client.peer.send_request(request).await?)?))
}
