//! The verifier, on tools with a planted fault and on tools that are sound.

mod arguments;
mod evidence;
mod execution;
mod partial;
mod sound;
mod timeout;
mod truncation;

use failure_first::{Server, ToolSet};
use failure_first_verify::{Report, Verifier};
use serde_json::Value;

fn verifier(tools: ToolSet) -> Verifier {
    Verifier::new(Server::new("planted", "1.0.0").with_tools(tools))
}

/// The one finding of a report, which must be of `class` and `rule`.
#[track_caller]
fn only_finding(report: &Report, class: &str, rule: &str) -> Value {
    assert!(!report.is_ok(), "{report}");
    let json = report.to_json();
    let mut found = Vec::new();
    for tool in json["tools"].as_array().unwrap() {
        for (class, cell) in tool.as_object().unwrap() {
            found.extend(cell["findings"].as_array().into_iter().flatten().map(|it| (class, it)));
        }
    }
    let kinds: Vec<_> =
        found.iter().map(|(class, it)| (class.as_str(), it["rule"].as_str().unwrap())).collect();
    assert_eq!(kinds, [(class, rule)], "{report}");
    found[0].1.clone()
}

#[track_caller]
fn assert_says(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "{text} lacks {words:?}");
}
