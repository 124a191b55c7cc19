//! One reply that was checked in full. The rest must equal it byte for byte, but for their ids.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{LONE_ID, result_of};

pub struct Exemplar {
    before_id: Vec<u8>,
    after_id: Vec<u8>,
}

impl Exemplar {
    /// `reply` must be a success with the expected data, both structured and as text.
    pub fn new(reply: &[u8], expected: Option<&Value>) -> Result<Self> {
        let result = result_of(reply)?;
        let structured = &result["structuredContent"];
        if let Some(expected) = expected {
            ensure!(structured == expected, "expected {expected}, got {structured}");
        }
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        let is_mirrored = serde_json::from_str(text).is_ok_and(|text: Value| text == *structured);
        ensure!(is_mirrored, "the text block differs from the structured content: {result}");

        let (before, after) =
            str::from_utf8(reply)?.split_once(&LONE_ID.to_string()).context("no id")?;
        Ok(Self { before_id: before.into(), after_id: after.into() })
    }

    /// The id of a reply that is otherwise the same.
    pub fn id_of(&self, reply: &[u8]) -> Result<u64> {
        let id =
            reply.strip_prefix(&*self.before_id).and_then(|it| it.strip_suffix(&*self.after_id));
        id.and_then(|id| str::from_utf8(id).ok()?.parse().ok()).with_context(|| {
            format!("a reply differs from the first: {}", String::from_utf8_lossy(reply))
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reply(id: u64, structured: u8, text: u8, is_error: bool) -> Vec<u8> {
        let content = [json!({"type": "text", "text": json!({"n": text}).to_string()})];
        let result = json!({"content": content, "structuredContent": {"n": structured}, "isError": is_error});
        json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string().into()
    }

    #[test]
    fn the_first_reply_must_be_the_expected_success() {
        let is_taken = |reply: Vec<u8>| Exemplar::new(&reply, Some(&json!({"n": 1}))).is_ok();
        assert!(is_taken(reply(LONE_ID, 1, 1, false)));
        assert!(!is_taken(reply(LONE_ID, 2, 2, false)));
        assert!(!is_taken(reply(LONE_ID, 1, 2, false)));
        assert!(!is_taken(reply(LONE_ID, 1, 1, true)));
        assert!(!is_taken(reply(7, 1, 1, false)));
    }

    #[test]
    fn later_replies_may_differ_only_in_their_id() {
        let exemplar = Exemplar::new(&reply(LONE_ID, 1, 1, false), None).unwrap();
        assert_eq!(exemplar.id_of(&reply(7, 1, 1, false)).unwrap(), 7);
        assert!(exemplar.id_of(&reply(7, 2, 1, false)).is_err());
        assert!(exemplar.id_of(&reply(7, 1, 1, true)).is_err());
    }
}
