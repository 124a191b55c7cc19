//! Today's server writes what the release wrote, so that a replica of the release can read it.

use serde_json::Value;

use super::files::{self, RECORDS};
use super::{Hash, Record, scenarios};

/// Milliseconds since 1970 have this many digits from 2001 to 2286.
const DIGITS_OF_A_TIME: usize = 13;

/// The release took any bytes for a PNG, and its records have these. The fixture now gives the second.
const RELEASED_IMAGE: &str = r#""data":"AQ==""#;
const IMAGE: &str = r#""data":"iVBORw0KGgoA""#;

/// The fields of a task without its ids and times, and with its JSON parsed.
fn comparable(hash: &Hash) -> Value {
    let id = &hash["id"];
    assert!(id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()), "{id}");
    let mut fields = Value::Null;
    for (name, text) in hash {
        let text = text.replace(id, "<task>").replace(RELEASED_IMAGE, IMAGE);
        fields[name] = match name.as_str() {
            "created" | "updated" | "lease" => {
                assert!(text.len() == DIGITS_OF_A_TIME && text.parse::<u64>().is_ok(), "{text}");
                "<time>".into()
            }
            "progress" => text.parse().unwrap(),
            "reply" => without_incident(&text),
            _ => text.into(),
        };
    }
    fields
}

fn without_incident(json: &str) -> Value {
    let reply: Value = json.parse().unwrap();
    match reply["failure"]["incident"].as_str() {
        Some(incident) => json.replace(incident, "<incident>").parse().unwrap(),
        None => reply,
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_server_writes_the_fields_the_join_key_and_the_reply_that_the_release_wrote() {
    let mut records = files::read::<Record>(RECORDS);
    for scenario in scenarios::all() {
        let name = scenario.name;
        if files::is_recording() && !records.contains_key(name) {
            records.insert(name.to_owned(), scenario.capture());
            files::write(RECORDS, &records);
        }
        let released = records.get(name).unwrap_or_else(|| panic!("{name:?} has no record"));
        let written = scenario.capture();
        assert_eq!(written.arguments, released.arguments, "{name}");
        assert_eq!(comparable(&written.hash), comparable(&released.hash), "{name}");
    }
}
