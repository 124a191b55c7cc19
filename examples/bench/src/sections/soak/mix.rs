//! The kinds of call in the soak, and the reply that each must get.

use anyhow::Result;
use serde_json::{Value, json};

use crate::client::Request;
use crate::sections::calls::find_rules;

pub struct Kind {
    pub name: &'static str,
    percent: usize,
    pub request: Request,
    pub is_cancelled: bool,
    expected: Expected,
}

enum Expected {
    Data(Value),
    /// A failure whose code starts with one of these.
    Failure(&'static [&'static str]),
    /// The cancel races the tool's end, and either may win.
    DataOrCancelled(Value),
}

const CANCELLED: &[&str] = &["TASK_CANCELLED"];

pub fn kinds() -> Result<[Kind; 6]> {
    let kind = |name, percent, request, expected| Kind {
        name,
        percent,
        request,
        is_cancelled: false,
        expected,
    };
    let cancelled = |kind| Kind { is_cancelled: true, ..kind };
    let bare = |tool| Request::call(tool, json!({}));
    let ((valid, data), (racing, _)) = (find_rules("rule-007")?, find_rules("rule-007")?);
    let invalid = Request::call("find_rules", json!({"prefix": 7, "min_score": 99, "colour": 1}));
    Ok([
        kind("valid", 60, valid, Expected::Data(data.clone())),
        kind("invalid", 20, invalid, Expected::Failure(&["PARAM_"])),
        kind("panicking", 5, bare("panics"), Expected::Failure(&["EXEC_INTERNAL"])),
        kind("timed out", 5, bare("overruns"), Expected::Failure(&["TIMEOUT_"])),
        cancelled(kind("cancelled while waiting", 5, bare("waits"), Expected::Failure(CANCELLED))),
        cancelled(kind("cancelled while ending", 5, racing, Expected::DataOrCancelled(data))),
    ])
}

/// A hundred places in `kinds`, each as often as its share.
pub fn deck(kinds: &[Kind]) -> Vec<usize> {
    let copies = |(index, kind): (usize, &Kind)| std::iter::repeat_n(index, kind.percent);
    kinds.iter().enumerate().flat_map(copies).collect()
}

impl Kind {
    pub fn is_answered_by(&self, result: &Value) -> bool {
        let is_error = result["isError"] == true;
        let has = |data: &Value| !is_error && result["structuredContent"] == *data;
        let fails_with = |codes: &[&str]| {
            let code = result["_meta"]["failure-first/failure"]["code"].as_str();
            is_error && code.is_some_and(|code| codes.iter().any(|start| code.starts_with(start)))
        };
        match &self.expected {
            Expected::Data(data) => has(data),
            Expected::Failure(codes) => fails_with(codes),
            Expected::DataOrCancelled(data) => has(data) || fails_with(CANCELLED),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds_that_take(result: Value) -> Vec<&'static str> {
        let kinds = kinds().unwrap().into_iter();
        kinds.filter(|kind| kind.is_answered_by(&result)).map(|kind| kind.name).collect()
    }

    fn failure(code: &str) -> Value {
        json!({"isError": true, "_meta": {"failure-first/failure": {"code": code}}})
    }

    #[test]
    fn a_reply_counts_only_for_its_own_kind() {
        let success = json!({"structuredContent": find_rules("rule-007").unwrap().1});
        assert_eq!(kinds_that_take(success), ["valid", "cancelled while ending"]);
        assert_eq!(kinds_that_take(failure("PARAM_UNKNOWN")), ["invalid"]);
        assert_eq!(kinds_that_take(failure("EXEC_INTERNAL")), ["panicking"]);
        assert_eq!(kinds_that_take(failure("TIMEOUT_CANCELLED")), ["timed out"]);
    }

    #[test]
    fn a_busy_server_other_data_or_a_protocol_error_answers_nothing() {
        for result in [failure("EXEC_BUSY"), json!({"structuredContent": {}}), Value::Null] {
            assert!(kinds_that_take(result).is_empty());
        }
    }
}
