//! Takes out of a case what differs from run to run.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Each pattern, with the name of the `id` that it finds. Equal ids get equal numbers.
const IDS: [(&str, &str); 3] = [
    (r"\b(?<id>[0-9a-f]{32})\b", "task"),
    (r#"incident"?:? ?"?(?<id>[0-9a-f]{12})\b"#, "incident"),
    // The `requestState` of a confirmation is a hash that only has to hold within one build.
    (r#"requestState"?: ?"(?<id>[^"]+)"#, "state"),
];

/// Each pattern, with its replacement. A wait that depends on the real clock is an hour in every
/// case, and is masked only if it is within 100 seconds of that.
const TIMES: [(&str, &str); 3] = [
    (r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3})?Z", "<time>"),
    (r"Retry in (35\d\d|3600)s", "Retry in <an hour>s"),
    (r#"((retry_after_ms|ttlMs)"?: ?)3[56]\d{5}\b"#, "$1<an hour>"),
];

static ID_PATTERNS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| IDS.map(compile));
static TIME_PATTERNS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| TIMES.map(compile));

fn compile((pattern, label): (&str, &'static str)) -> (Regex, &'static str) {
    (Regex::new(pattern).unwrap(), label)
}

pub fn mask(case: &str) -> String {
    let mut case = case.to_owned();
    for (pattern, kind) in &*ID_PATTERNS {
        case = number_ids(&case, pattern, kind);
    }
    for (pattern, replacement) in &*TIME_PATTERNS {
        case = pattern.replace_all(&case, *replacement).into_owned();
    }
    case
}

fn number_ids(case: &str, pattern: &Regex, kind: &str) -> String {
    let mut seen: Vec<String> = Vec::new();
    let numbered = pattern.replace_all(case, |found: &Captures| {
        let id = &found["id"];
        let index = seen.iter().position(|earlier| earlier == id).unwrap_or(seen.len());
        if index == seen.len() {
            seen.push(id.to_owned());
        }
        found[0].replace(id, &format!("<{kind} {}>", index + 1))
    });
    numbered.into_owned()
}
