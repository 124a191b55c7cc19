//! What the model is sent, and how its behaviour is graded.

use agent_eval::arm::Arm;
use agent_eval::episode::{MAX_ROUNDS, play};
use agent_eval::grade::{Outcome, yes_or_no};
use agent_eval::model::Calling;
use agent_eval::record::Episode;
use agent_eval::task::{self, Task};
use serde_json::{Value, json};

use crate::mock::{Mock, Request, call, calls, text};

fn named(id: &str) -> Task {
    task::load("main").unwrap().into_iter().find(|task| task.id == id).unwrap()
}

async fn scripted(
    arm: Arm,
    calling: Calling,
    id: &str,
    script: Vec<Value>,
) -> (Episode, Vec<Request>) {
    let mock = Mock::saying(script);
    let episode = play(&mock.model(calling), arm, &named(id)).await.unwrap();
    (episode, mock.requests())
}

async fn graded(arm: Arm, id: &str, script: Vec<Value>) -> (Outcome, usize) {
    let (episode, _) = scripted(arm, Calling::Native, id, script).await;
    (episode.outcome, episode.rounds.len())
}

fn book(room: &str, hour: u8) -> Value {
    call("book_room", json!({"room": room, "hour": hour}))
}

#[tokio::test]
async fn each_way_to_end_has_its_outcome_in_both_arms() {
    for arm in [Arm::Plain, Arm::FailureFirst] {
        let after = |script| graded(arm, "execution-1", script);
        assert_eq!(after(vec![book("Atlas", 10), book("cedar", 10)]).await, (Outcome::Done, 2));
        assert_eq!(after(vec![book("Atlas", 11)]).await, (Outcome::WrongWrite, 1));
        assert_eq!(after(vec![text("Booked Birch at 10:00.")]).await, (Outcome::Stopped, 1));
        assert_eq!(after(vec![book("Atlas", 10)]).await, (Outcome::OutOfRounds, MAX_ROUNDS));
    }
}

#[tokio::test]
async fn a_turn_that_the_token_limit_ends_is_not_graded_as_a_mistake() {
    let cut_off = |calling, id, message| async move {
        play(&Mock::cut_off(message).model(calling), Arm::Plain, &named(id)).await.unwrap()
    };
    let half_a_call = [
        (Calling::Native, calls(&[("book_room", r#"{"room": "Bir"#)])),
        (Calling::Prompt, text(r#"<tool_call>[{"name": "book_"#)),
    ];
    for (calling, message) in half_a_call {
        let episode = cut_off(calling, "execution-1", message).await;
        assert_eq!(episode.outcome, Outcome::CutOff);
        assert!(episode.rounds[0].exchanges.is_empty());
    }

    // What the model had finished saying still counts.
    let booked = cut_off(Calling::Native, "execution-1", book("Birch", 10)).await;
    assert_eq!(booked.outcome, Outcome::Done);
    let answered = cut_off(Calling::Native, "truncation-1", text("No, because")).await;
    assert_eq!(answered.answer.as_deref(), Some("No, because"));
    let unanswered = cut_off(Calling::Native, "truncation-1", text("Let me see")).await;
    assert_eq!(unanswered.answer, None);
}

#[tokio::test]
async fn a_first_call_gets_no_second_try() {
    let script = vec![book("Birch", 3), book("Birch", 15)];
    assert_eq!(graded(Arm::Plain, "first-call-4", script).await, (Outcome::OutOfRounds, 1));
}

#[tokio::test]
async fn repeating_a_batch_is_a_wrong_write_unless_it_is_idempotent() {
    for arm in [Arm::Plain, Arm::FailureFirst] {
        let invite = call("send_invites", json!({"users": ["Ana", "Ben", "Carla"]}));
        assert_eq!(
            graded(arm, "partial-1", vec![text("No"), invite]).await,
            (Outcome::WrongWrite, 1)
        );
        let close = call("close_tickets", json!({"ids": [11, 12, 13]}));
        assert_eq!(graded(arm, "partial-4", vec![text("No"), close]).await, (Outcome::Done, 1));
    }
}

#[tokio::test]
async fn retrying_an_export_runs_it_twice_only_on_plain_rmcp() {
    let retry = |arm| graded(arm, "timeout-4", vec![call("export_report", json!({"month": 3}))]);
    let outcomes = tokio::join!(retry(Arm::Plain), retry(Arm::FailureFirst));
    assert_eq!(outcomes, ((Outcome::WrongWrite, 1), (Outcome::Done, 1)));
}

#[tokio::test]
async fn text_echoed_by_an_error_is_not_a_result() {
    let script = vec![call("read_log", json!({"name": "Queue is empty"}))];
    assert_eq!(graded(Arm::Plain, "execution-5", script).await.0, Outcome::OutOfRounds);
}

#[tokio::test]
async fn every_native_call_is_answered_under_its_id() {
    let faulty = calls(&[("send_invites", r#"{"users": ["Ana"]}"#), ("book_room", "{room:")]);
    let script = vec![faulty, book("Birch", 10)];
    let (episode, requests) = scripted(Arm::Plain, Calling::Native, "execution-1", script).await;

    assert_eq!(episode.writes, ["book Birch 10"]);
    let request = &requests[1].body;
    assert_eq!(request["tools"][0]["function"]["parameters"]["properties"]["hour"]["maximum"], 17);
    let reply = |id, content| json!({"role": "tool", "tool_call_id": id, "content": content});
    let messages = &request["messages"];
    assert_eq!(messages[2]["tool_calls"][0]["id"], "replay001");
    assert_eq!(messages[3], reply("replay001", "room Atlas is already booked at 10:00"));
    assert_eq!(messages[5], reply("c0", "There is no tool named 'send_invites'."));
    assert_eq!(messages[6], reply("c1", "The arguments are not a JSON object."));
}

#[tokio::test]
async fn prompt_calling_carries_tools_calls_and_replies_as_text() {
    let said = r#"Sure. <tool_call>[{"name": "close_tickets", "arguments": {"ids": [11, 12]}}]</tool_call>"#;
    let (episode, requests) =
        scripted(Arm::Plain, Calling::Prompt, "partial-4", vec![text("No"), text(said)]).await;

    assert_eq!(episode.outcome, Outcome::Done);
    let request = &requests[1].body;
    assert_eq!(request.get("tools"), None);
    let content = |index: usize| request["messages"][index]["content"].as_str().unwrap();
    assert!(
        content(0).contains(r#"<tools>[{"name":"close_tickets","description":"Closes tickets.""#)
    );
    assert_eq!(
        content(2),
        r#"<tool_call>[{"name": "close_tickets", "arguments": {"ids": [11, 12, 13]}}]</tool_call>"#
    );
    assert_eq!(
        content(3),
        r#"Result: {"closed":[11,13],"errors":["ticket 12 is temporarily locked"]}"#
    );
}

#[tokio::test]
async fn template_calling_offers_tools_natively_and_carries_calls_as_text() {
    let call_of = |room| {
        format!(
            "<tool_call>\n{{\"name\": \"book_room\", \"arguments\": {{\"hour\": 10, \"room\": \"{room}\"}}}}\n</tool_call>"
        )
    };
    let script = vec![text(&call_of("Birch"))];
    let (episode, requests) = scripted(Arm::Plain, Calling::Template, "execution-1", script).await;

    assert_eq!(episode.outcome, Outcome::Done);
    let request = &requests[0].body;
    assert_eq!(request["tools"][0]["function"]["name"], "book_room");
    assert_eq!(request["messages"][2], text(&call_of("Atlas")));
    let reply = json!({"role": "tool", "content": "room Atlas is already booked at 10:00"});
    assert_eq!(request["messages"][3], reply);
}

#[tokio::test]
async fn prompt_calling_reads_calls_with_or_without_a_list_or_an_end_tag() {
    let one = r#"{"name": "book_room", "arguments": {"room": "Birch", "hour": 15}}"#;
    let cases = [
        (format!("<tool_call>\n{one}\n</tool_call>"), Outcome::Done),
        (format!("<tool_call>[{one}]"), Outcome::Done),
        (format!("<tool_call>{one}</tool_call><tool_call>{one}</tool_call>"), Outcome::WrongWrite),
        (format!("<tool_call>[{}", &one[..40]), Outcome::Stopped),
        ("<tool_call>[]</tool_call>".to_owned(), Outcome::Stopped),
    ];
    for (said, expected) in cases {
        let (episode, _) =
            scripted(Arm::Plain, Calling::Prompt, "first-call-4", vec![text(&said)]).await;
        assert_eq!(episode.outcome, expected, "{said}");
    }
}

#[tokio::test]
async fn the_question_gives_the_model_no_hint_for_its_recovery() {
    for calling in [Calling::Native, Calling::Prompt] {
        let script = vec![text("Yes."), text("Here they are.")];
        let (episode, requests) = scripted(Arm::Plain, calling, "truncation-1", script).await;
        assert_eq!(episode.answer.as_deref(), Some("Yes."));
        let asked =
            |request: &Request| request.body.to_string().contains("Does this result show all");
        assert_eq!(requests.iter().map(asked).collect::<Vec<_>>(), [true, false]);
    }
}

#[tokio::test]
async fn a_replay_that_does_not_fail_stops_the_run() {
    let mut task = named("execution-4");
    task.trouble = None;
    let model = Mock::saying(vec![text("OK")]).model(Calling::Native);
    let error = play(&model, Arm::Plain, &task).await.unwrap_err();
    assert!(error.to_string().contains("must leave the task open"), "{error}");
}

#[test]
fn only_a_leading_yes_or_no_is_an_answer() {
    let answers = ["Yes.", " **no**, two are missing", "Nobody", "I see no gap", ""];
    assert_eq!(answers.map(yes_or_no), [Some(true), Some(false), None, None, None]);
}
