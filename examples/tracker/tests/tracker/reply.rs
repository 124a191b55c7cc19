//! All that the tests know about the shape of a reply.

use serde_json::Value;

/// The JSON-RPC response to a tool call.
#[derive(Debug)]
pub struct Reply(pub Value);

impl Reply {
    /// What the model reads.
    #[track_caller]
    pub fn text(&self) -> &str {
        self.0["result"]["content"][0]["text"].as_str().unwrap()
    }

    /// The whole object of a success: `complete`, any `notice`, and the data.
    #[track_caller]
    pub fn envelope(&self) -> &Value {
        assert_eq!(self.0["result"]["isError"], false, "{self:?}");
        &self.0["result"]["structuredContent"]
    }

    /// The value of a success.
    #[track_caller]
    pub fn json(&self) -> Value {
        self.envelope()["value"].clone()
    }

    /// The numbers of the issues on a page of a search.
    #[track_caller]
    pub fn issue_numbers(&self) -> Vec<u64> {
        self.integers("number")
    }

    #[track_caller]
    pub fn comment_ids(&self) -> Vec<u64> {
        self.integers("id")
    }

    #[track_caller]
    pub fn next_cursor(&self) -> Option<String> {
        self.envelope()["next_cursor"].as_str().map(str::to_owned)
    }

    /// What a failure tells a program: `code`, `retry`, `faults` and so on.
    #[track_caller]
    pub fn failure(&self) -> &Value {
        assert_eq!(self.0["result"]["isError"], true, "{self:?}");
        &self.0["result"]["_meta"]["failure-first/failure"]
    }

    /// Asserts that the call failed with this code, and that the model reads these words.
    #[track_caller]
    pub fn assert_fails(&self, code: &str, words: &str) {
        assert_eq!(self.failure()["code"], code, "{}", self.text());
        assert!(self.text().contains(words), "no `{words}` in {}", self.text());
    }

    #[track_caller]
    fn integers(&self, key: &str) -> Vec<u64> {
        let items = self.envelope()["items"].as_array().unwrap();
        items.iter().map(|item| item[key].as_u64().unwrap()).collect()
    }
}
