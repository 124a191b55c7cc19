//! All that the tests know about the shape of a reply.

use serde_json::Value;

/// The JSON-RPC response to a tool call.
#[derive(Debug)]
pub struct Reply(pub Value);

impl Reply {
    /// The text of a success.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert!(!self.is_failure(), "{self:?}");
        self.content()
    }

    /// The value of a success.
    #[track_caller]
    pub fn json(&self) -> Value {
        let envelope: Value = serde_json::from_str(self.text()).unwrap();
        match envelope.get("value") {
            Some(value) => value.clone(),
            None => serde_json::from_str(envelope["text"].as_str().unwrap()).unwrap(),
        }
    }

    /// The numbers of the issues on a page of a search.
    #[track_caller]
    pub fn issue_numbers(&self) -> Vec<u64> {
        integers(&self.json()["issues"], "number")
    }

    #[track_caller]
    pub fn next_cursor(&self) -> Option<String> {
        self.json()["next_cursor"].as_str().map(str::to_owned)
    }

    /// The comments on a page.
    #[track_caller]
    pub fn comments(&self) -> Value {
        self.json()["comments"].clone()
    }

    #[track_caller]
    pub fn comment_ids(&self) -> Vec<u64> {
        integers(&self.comments(), "id")
    }

    /// The number of comments on all pages.
    #[track_caller]
    pub fn total(&self) -> u64 {
        self.json()["total"].as_u64().unwrap()
    }

    /// The issues that a batch closed.
    #[track_caller]
    pub fn closed(&self) -> Vec<u64> {
        serde_json::from_value(self.json()["closed"].clone()).unwrap()
    }

    /// The issues that a batch did not close, each with the tracker's status.
    #[track_caller]
    pub fn not_closed(&self) -> Vec<(u64, u64)> {
        let failed = &self.json()["failed"];
        integers(failed, "number").into_iter().zip(integers(failed, "status")).collect()
    }

    pub fn is_failure(&self) -> bool {
        self.0.get("error").is_some() || self.0["result"]["isError"] == true
    }

    #[track_caller]
    pub fn assert_fails(&self, words: &str) {
        assert!(self.is_failure(), "{self:?}");
        let message = self.0["error"]["message"].as_str().unwrap_or_else(|| self.content());
        assert!(message.contains(words), "no `{words}` in {self:?}");
    }

    /// Asserts that the call failed because the tracker answered with this status and these words.
    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        self.assert_fails(&format!("the tracker answered {status}"));
        self.assert_fails(words);
    }

    #[track_caller]
    fn content(&self) -> &str {
        self.0["result"]["content"][0]["text"].as_str().unwrap()
    }
}

#[track_caller]
fn integers(items: &Value, key: &str) -> Vec<u64> {
    items.as_array().unwrap().iter().map(|item| item[key].as_u64().unwrap()).collect()
}
