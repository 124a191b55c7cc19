//! Tool calling in plain text, in the `<tool_call>` form that small open models are tuned on.

use rmcp::model::{JsonObject, Tool};
use serde::{Deserialize, Serialize};

use crate::record::{Call, Exchange};

const OPEN: &str = "<tool_call>";

/// The part of the system message that lists the tools.
pub(super) fn offer(tools: &[Tool]) -> String {
    // A struct and not `json!`, which would sort the name after the description.
    #[derive(Serialize)]
    struct Function<'a> {
        name: &'a str,
        description: Option<&'a str>,
        parameters: &'a JsonObject,
    }

    let functions: Vec<_> = (tools.iter())
        .map(|tool| Function {
            name: &tool.name,
            description: tool.description.as_deref(),
            parameters: &tool.input_schema,
        })
        .collect();
    let list = serde_json::to_string(&functions).expect("every key is a string");
    format!(
        "You have access to the following tools:\n<tools>{list}</tools>\n\n\
         To call a tool, reply in this format and with no other text:\n\
         {OPEN}[{{\"name\": \"tool_name\", \"arguments\": {{\"argument\": \"value\"}}}}]</tool_call>"
    )
}

/// A call as chat templates ask for it.
pub(super) fn write_call(call: &Call) -> String {
    format!("{OPEN}\n{}\n</tool_call>", to_json(call))
}

/// A call as [`offer`] asks for it.
pub(super) fn write_call_list(call: &Call) -> String {
    format!("{OPEN}[{}]</tool_call>", to_json(call))
}

fn to_json(Call { name, arguments }: &Call) -> String {
    let name = serde_json::Value::from(name.as_str());
    // Pretty-printed and joined, for the spacing in which models write JSON themselves.
    let pretty = format!("{arguments:#}").replace(",\n", ", \n");
    let arguments: String = pretty.lines().map(str::trim_start).collect();
    format!("{{\"name\": {name}, \"arguments\": {arguments}}}")
}

/// The calls in a model's text. One that is not valid JSON is no call.
pub(super) fn read_calls(text: &str) -> Vec<Call> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Calls {
        Many(Vec<Call>),
        One(Call),
    }

    let read = |rest| match serde_json::Deserializer::from_str(rest).into_iter().next() {
        Some(Ok(Calls::Many(calls))) => calls,
        Some(Ok(Calls::One(call))) => vec![call],
        _ => Vec::new(),
    };
    text.split(OPEN).skip(1).flat_map(read).collect()
}

/// The replies, with no advice of the harness's own.
pub(super) fn results(exchanges: &[Exchange]) -> String {
    let line = |Exchange { reply, .. }: &Exchange| {
        let label = if reply.is_error { "Error" } else { "Result" };
        format!("{label}: {}", reply.text)
    };
    exchanges.iter().map(line).collect::<Vec<_>>().join("\n")
}
