//! `truncate(store = ..)` and `read_result`: what is cut is not lost. The system tests have the
//! stores' own rules, and real processes.

mod errors;
mod lists;
mod servers;
mod texts;
mod values;

use serde_json::{Value, json};

use crate::session::Session;

/// The `max_bytes` of the tools here.
const MAX_BYTES: usize = 1_000;

const NOT_KEPT: &str = "The rest was not kept.";

/// With letters of two and of four bytes, and with what JSON escapes.
fn log(lines: usize) -> String {
    (1..=lines).map(|number| format!("línea {number}\t\"🦀\"\n")).collect()
}

/// The arguments of the call of `read_result` that `words` ask for.
fn next_call(words: &str) -> Value {
    let (_, rest) = words.split_once("Call read_result with result_id \"").expect(words);
    let (id, rest) = rest.split_once('"').unwrap();
    let (_, rest) = rest.split_once("and offset ").unwrap();
    let offset: u64 = rest.split([' ', '.']).next().unwrap().parse().unwrap();
    json!({"result_id": id, "offset": offset})
}

/// All that a model gets by doing as the notices say, from `words` on.
async fn follow(session: &Session, words: &str) -> String {
    let mut arguments = next_call(words);
    let mut text = String::new();
    loop {
        let reply = session.call("read_result", arguments).await;
        assert!(reply.text().len() <= MAX_BYTES);
        let page = reply.json();
        text += page["text"].as_str().unwrap_or_else(|| panic!("{}", reply.text()));
        if page["next_offset"].is_null() {
            return text;
        }
        arguments = next_call(notice(page));
        assert_eq!(arguments["offset"], page["next_offset"]);
    }
}

/// The result that a success or the facts of an error name, from its start.
async fn whole(session: &Session, members: &Value) -> String {
    let id = &members["result_id"];
    assert!(id.is_string(), "{members}");
    follow(session, &format!("Call read_result with result_id {id} and offset 0.")).await
}

fn notice(success: &Value) -> &str {
    success["notice"].as_str().unwrap_or_else(|| panic!("no notice: {success}"))
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[track_caller]
fn assert_not_kept(success: &Value) {
    assert_eq!(success["complete"], false);
    assert!(notice(success).contains(NOT_KEPT), "{success}");
    assert!(!success.to_string().contains("result"), "{success}");
}
