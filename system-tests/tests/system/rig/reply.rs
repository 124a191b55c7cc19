//! The result of a tool call.

use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Reply(pub Value);

impl Reply {
    #[track_caller]
    pub fn of(mut response: Value) -> Self {
        assert!(response["result"].is_object(), "not a result: {response}");
        Self(response["result"].take())
    }

    #[track_caller]
    pub fn text(&self) -> &str {
        let text = self.0["content"][0]["text"].as_str();
        assert!(text.is_some(), "no text in {}", self.0);
        text.unwrap()
    }

    /// The structured content. The reply must be a success.
    #[track_caller]
    pub fn data(&self) -> &Value {
        let data = &self.0["structuredContent"];
        assert!(data.is_object(), "not a success: {}", self.0);
        data
    }

    /// What `_meta` says of a failure. The reply must be one.
    #[track_caller]
    pub fn failure(&self) -> &Value {
        let failure = &self.0["_meta"]["failure-first/failure"];
        assert!(failure.is_object(), "not a failure: {}", self.0);
        failure
    }

    /// `OK` for a success.
    pub fn code(&self) -> &str {
        if self.0["isError"] == true { self.failure()["code"].as_str().unwrap() } else { "OK" }
    }

    #[track_caller]
    pub fn task(&self) -> String {
        let ids = [
            &self.0["structuredContent"]["task_id"],
            &self.0["_meta"]["failure-first/failure"]["task_id"],
            &self.0["_meta"]["failure-first/reply"]["task_id"],
            &self.0["taskId"],
        ];
        let id = ids.into_iter().find_map(Value::as_str);
        id.unwrap_or_else(|| panic!("no task id in {}", self.0)).to_owned()
    }

    pub fn is_joined(&self) -> bool {
        self.text().contains("JOINED:")
    }

    #[track_caller]
    pub fn is(&self, code: &str) -> &Self {
        assert_eq!(self.code(), code, "{}", self.0);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text().contains(words), "{words:?} is not in {}", self.0);
        self
    }

    /// That it is the success of the job `name`.
    #[track_caller]
    pub fn did(&self, name: &str) -> &Self {
        assert_eq!(self.data()["text"], format!("did {name}"), "{}", self.0);
        self
    }

    #[track_caller]
    pub fn is_working(&self) -> &Self {
        assert_eq!(self.data()["status"], "working", "{}", self.0);
        self
    }
}
