//! Tools that end a call with questions, and go on when it is repeated with the answers.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientCapabilities, ErrorData, RequestStateCodec, Tool,
};
use serde_json::Value;

use super::question::{Question, ask};
use super::{Outcome, text, without_arguments};

pub const NAME: Question = Question::text("user_name", "name");
const CONFIRM: Question = Question::yes_or_no("confirm", "ok");
const GREETING: Question = Question::model("greeting");
const ROOTS: Question = Question::roots("client_roots");

/// Each tool, with the questions of each of its rounds.
const INTERVIEWS: &[(&str, &[&[Question]])] = &[
    ("test_input_required_result_elicitation", &[&[NAME]]),
    ("test_input_required_result_sampling", &[&[Question::model("capital_question")]]),
    ("test_input_required_result_list_roots", &[&[ROOTS]]),
    ("test_input_required_result_request_state", &[&[CONFIRM]]),
    ("test_input_required_result_tampered_state", &[&[CONFIRM]]),
    ("test_input_required_result_multiple_inputs", &[&[NAME, GREETING, ROOTS]]),
    ("test_input_required_result_capabilities", &[&[NAME, GREETING, ROOTS]]),
    (
        "test_input_required_result_multi_round",
        &[&[Question::text("step1", "name")], &[Question::text("step2", "color")]],
    ),
    ("test_streaming_elicitation", &[&[NAME]]),
    ("test_missing_capability", &[&[GREETING]]),
];

pub fn tools() -> Vec<Tool> {
    let tool = |name| without_arguments(name, "Asks the client, then repeats its answers.");
    INTERVIEWS.iter().map(|(name, _)| tool(name)).collect()
}

pub fn call(
    call: &CallToolRequestParams,
    client: &ClientCapabilities,
    states: &RequestStateCodec,
) -> Option<Outcome<CallToolResponse>> {
    let (_, rounds) = INTERVIEWS.iter().find(|(name, _)| *name == call.name)?;
    Some(interview(rounds, call, client, states))
}

fn interview(
    rounds: &[&[Question]],
    call: &CallToolRequestParams,
    client: &ClientCapabilities,
    states: &RequestStateCodec,
) -> Outcome<CallToolResponse> {
    // The state is the answers of each finished round.
    let opened = call.request_state.as_deref().map(|state| states.open_json(state)).transpose();
    let mut answers: Vec<Value> = opened
        .map_err(|_| ErrorData::invalid_params("requestState was altered: start again", None))?
        .unwrap_or_default();

    let mut responses = call.input_responses.as_ref();
    for round in rounds.iter().skip(answers.len()) {
        let questions = Vec::from_iter(round.iter().copied().filter(|it| it.suits(client)));
        if questions.is_empty() {
            return Err(ErrorData::missing_required_client_capability(round[0].needs()));
        }
        match questions.iter().map(|question| question.answer(responses).cloned()).collect() {
            Some(given) => answers.push(given),
            None => {
                let state = states.seal(Value::from(answers).to_string().as_bytes());
                return Ok(ask(&questions, Some(state)).into());
            }
        }
        responses = None;
    }
    let state = if call.request_state.is_some() { "state-ok" } else { "no state" };
    Ok(text(format!("{state}; answers: {}", Value::from(answers))).into())
}
