//! Seeded secrets go through every way out of a call, at every alignment to a cut, and no piece of
//! one is found in a reply, a notification, a kept result or the log.

use serde_json::{Value, json};

use crate::rig::{Server, Stage};

const WAYS: [&str; 25] = [
    "cause",
    "remedy",
    "field",
    "details",
    "chain",
    "quoted",
    "url",
    "hint",
    "cut",
    "progress",
    "partial",
    "partial_key",
    "partial_text",
    "late_value",
    "batch_label",
    "batch_item",
    "batch_account",
    "output_as_details",
    "stopped_output",
    "program",
    "panic",
    "spawned_panic",
    "task_panic",
    "thread_panic",
    "late_thread_panic",
];

/// No two of these stand side by side in anything else that the server writes, and no encoding
/// changes them. So two in a row are a piece of a secret.
const TELLTALES: [char; 3] = ['Q', 'J', 'Z'];

/// What quoting, URLs and JSON Pointers would change.
const AWKWARD: [char; 10] = ['"', '\\', '/', '+', '%', ' ', '~', 'é', '&', '\t'];

fn secret(random: &mut fastrand::Rng) -> String {
    let mut secret = String::new();
    for part in 0..random.usize(2..6) {
        if part > 0 {
            secret.extend(random.choice(AWKWARD));
        }
        secret.extend((0..random.usize(4..12)).filter_map(|_| random.choice(TELLTALES)));
    }
    secret
}

#[track_caller]
fn assert_clean(text: &str, what: &str) {
    let is_telltale = |byte: &u8| TELLTALES.contains(&char::from(*byte));
    if let Some(at) = text.as_bytes().windows(2).position(|pair| pair.iter().all(is_telltale)) {
        let near = &text.as_bytes()[at.saturating_sub(200)..text.len().min(at + 100)];
        panic!("a secret shows in {what}: {}", String::from_utf8_lossy(near));
    }
}

/// The reply, and every page of the result that it names.
fn all_that_is_shown(server: &Server, tool: &str, arguments: &Value) -> String {
    let reply = server.with_progress("leak").call(tool, arguments.clone());
    assert!(!reply.text().starts_with("PARAM_") || arguments["way"] == "field", "{reply:?}");
    let mut shown = reply.0.to_string();
    let id = &reply.0["_meta"]["failure-first/failure"]["result_id"];
    let mut offset = id.is_string().then(|| json!(0));
    while let Some(at) = offset {
        let page = server.call("read_result", json!({"result_id": id, "offset": at}));
        shown.push_str(page.text());
        offset = page.data().get("next_offset").cloned();
    }
    shown
}

#[test]
fn no_piece_of_a_secret_gets_out() {
    let mut random = fastrand::Rng::with_seed(13);
    for flags in ["--leaks", "--leaks --log debug"] {
        let stage = Stage::new();
        let server = stage.serve(flags);
        let tools = ["leak", "leak_small", "leak_kept", "leak_value"];
        let cases = WAYS.into_iter().flat_map(|way| tools.map(|tool| (tool, way)));
        for (tool, way) in cases.chain([("leak_batch", "batch_item")]) {
            let token = secret(&mut random);
            let arguments = json!({"token": token, "padding": random.usize(0..50), "way": way});
            let shown = all_that_is_shown(&server, tool, &arguments);
            assert_clean(&shown, &format!("{tool} {arguments}"));
            // These let it out only to a notification or the log.
            let is_unseen = way == "progress" || way == "chain" || way.ends_with("panic");
            if tool == "leak" && !is_unseen && way != "late_value" {
                assert!(shown.contains("[secret]"), "{way} let nothing out: {shown}");
            }
        }
        stage.open("late");
        server.logged(&["a thread panicked at", "late ", "[secret]"]);
        let notifications = Value::from(server.wire.others()).to_string();
        assert!(notifications.contains("[secret]"));
        assert_clean(&notifications, "a notification");
        assert_clean(&server.log(), "the log");
    }
}
