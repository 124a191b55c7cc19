//! Version 1 of a stored task: a Redis hash, some of whose fields are JSON. docs/redis.md describes it.
//!
//! The types here are the format. They mirror the runtime's own, so that those can change and
//! stored tasks still open. A field may be added only with a default.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::output::{
    Adjustments, Block, Data, ErrorReply, JsonText, Next, Progress, Ran, Reply, Success,
};
use crate::tasks::Record;

/// A release that changes the meaning of a field raises this, and still reads the old.
const VERSION: &str = "1";

/// The fields of a hash, by name.
pub(super) type Hash = HashMap<String, String>;

#[derive(Serialize, Deserialize)]
struct StoredProgress {
    done: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    total: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredReply {
    /// The text of a failure, or the envelope of a success: a JSON object that starts with `complete`.
    text: String,
    /// Whether a success is sent in plain form. A release that does not know this sends the envelope.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    plain: bool,
    /// What goes in `_meta["failure-first/failure"]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<Map<String, Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<StoredBlock>,
    /// The last line of a failure, which is not in `text`. A success has it as its member `next`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next_line: Option<String>,
    /// What goes in `_meta["failure-first/next"]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next_call: Option<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum StoredBlock {
    Image { data: String, mime_type: String },
    Audio { data: String, mime_type: String },
    Link { uri: String, name: String, description: Option<String>, mime_type: Option<String> },
}

/// The fields that a replica writes. The script adds `lease`, `cancel` and `shared`.
pub(super) fn encode(record: &Record) -> Vec<(&'static str, String)> {
    let effect = match record.ran {
        Ran::ReadOnly => "read_only",
        Ran::Idempotent => "idempotent",
        Ran::WithEffects | Ran::No | Ran::NotThisTime | Ran::Unknown => "writes",
    };
    let state = if record.reply.is_some() { "ended" } else { "working" };
    let mut fields = vec![
        ("version", VERSION.to_owned()),
        ("id", record.id.clone()),
        ("owner", record.owner.clone()),
        ("tool", record.tool.clone()),
        ("effect", effect.to_owned()),
        ("created", record.created.to_string()),
        ("updated", record.updated.to_string()),
        ("state", state.to_owned()),
    ];
    if let Some(key) = &record.join_key {
        fields.push(("join", key.clone()));
    }
    if record.is_stopping {
        fields.push(("stopping", "1".to_owned()));
    }
    if let Some(Progress { done, total, message }) = record.progress.clone() {
        fields.push((
            "progress",
            JsonText::of(&StoredProgress { done, total, message }).into_string(),
        ));
    }
    if let Some(reply) = &record.reply {
        fields.push(("reply", JsonText::of(&StoredReply::of(reply)).into_string()));
    }
    fields
}

/// `None` if the hash is not a task of this version.
pub(super) fn decode(hash: &Hash) -> Option<Record> {
    let field = |name| hash.get(name).map(String::as_str);
    if field("version")? != VERSION {
        return None;
    }
    let ran = match field("effect")? {
        "read_only" => Ran::ReadOnly,
        "idempotent" => Ran::Idempotent,
        "writes" => Ran::WithEffects,
        _ => return None,
    };
    let mut record = Record {
        id: field("id")?.to_owned(),
        owner: field("owner")?.to_owned(),
        tool: field("tool")?.to_owned(),
        ran,
        created: field("created")?.parse().ok()?,
        updated: field("updated")?.parse().ok()?,
        progress: None,
        is_stopping: field("stopping").is_some() || field("cancel").is_some(),
        reply: None,
        join_key: field("join").map(str::to_owned),
    };
    if let Some(json) = field("progress") {
        let StoredProgress { done, total, message } = serde_json::from_str(json).ok()?;
        record.progress = Some(Progress { done, total, message });
    }
    record.reply = match field("state")? {
        "working" => None,
        "ended" => Some(serde_json::from_str::<StoredReply>(field("reply")?).ok()?.into_reply()?),
        "lost" => Some(record.lost()),
        _ => return None,
    };
    Some(record)
}

impl StoredReply {
    fn of(reply: &Reply) -> Self {
        let Next { sentence, call: next_call } = reply.next().clone();
        match reply {
            Reply::Success(success) => {
                let blocks = success.blocks().iter().cloned().map(StoredBlock::from).collect();
                Self {
                    text: success.to_json(),
                    plain: success.is_plain,
                    failure: None,
                    blocks,
                    next_line: None,
                    next_call,
                }
            }
            Reply::Error(error) => Self {
                text: error.to_stored_text(),
                plain: false,
                failure: Some(error.to_facts()),
                blocks: Vec::new(),
                next_line: sentence,
                next_call,
            },
        }
    }

    fn into_reply(self) -> Option<Reply> {
        if let Some(facts) = self.failure {
            let next = Next { sentence: self.next_line, call: self.next_call };
            return Some(ErrorReply::stored(self.text, facts, next).into());
        }
        // A retry adds to the notice. The other members are kept as they are, byte for byte.
        let mut members: IndexMap<String, &RawValue> = serde_json::from_str(&self.text).ok()?;
        let is_complete = serde_json::from_str(members.shift_remove("complete")?.get()).ok()?;
        let notice = take_string(&mut members, "notice").ok()?;
        let next = Next { sentence: take_string(&mut members, "next").ok()?, call: self.next_call };
        let mut text = None;
        let mut hint = None;
        let mut adjustments = Adjustments::default();
        // The lines of the plain form are made of these.
        if self.plain {
            text = take_string(&mut members, "text").ok()?;
            hint = take_string(&mut members, "hint").ok()?;
            adjustments.repaired =
                members.shift_remove("repaired").map(|json| JsonText::new(json.get().into()));
        }
        let members =
            members.into_iter().map(|(name, json)| (name, JsonText::new(json.get().into())));
        let data = Data::Stored {
            members: members.collect(),
            text,
            blocks: self.blocks.into_iter().map(Block::from).collect(),
        };
        let success = Success::new(notice, data);
        Some(
            Success { is_plain: self.plain, is_complete, hint, adjustments, next, ..success }
                .into(),
        )
    }
}

fn take_string(
    members: &mut IndexMap<String, &RawValue>,
    name: &str,
) -> serde_json::Result<Option<String>> {
    members.shift_remove(name).map(|json| serde_json::from_str(json.get())).transpose()
}

impl From<Block> for StoredBlock {
    fn from(block: Block) -> Self {
        match block {
            Block::Image { data, mime_type } => Self::Image { data, mime_type },
            Block::Audio { data, mime_type } => Self::Audio { data, mime_type },
            Block::Link { uri, name, description, mime_type } => {
                Self::Link { uri, name, description, mime_type }
            }
        }
    }
}

impl From<StoredBlock> for Block {
    fn from(block: StoredBlock) -> Self {
        match block {
            StoredBlock::Image { data, mime_type } => Self::Image { data, mime_type },
            StoredBlock::Audio { data, mime_type } => Self::Audio { data, mime_type },
            StoredBlock::Link { uri, name, description, mime_type } => {
                Self::Link { uri, name, description, mime_type }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read_and_write(stored: Value) -> Option<Value> {
        let reply = serde_json::from_value::<StoredReply>(stored).unwrap().into_reply()?;
        Some(serde_json::to_value(StoredReply::of(&reply)).unwrap())
    }

    #[test]
    fn a_success_keeps_its_order_its_digits_and_members_that_this_release_does_not_know() {
        let text =
            r#"{"complete":true,"notice":"a \"b\"","value":{"z":1.0,"a":1e400},"later":[ 1 ]}"#;
        let stored = json!({"text": text});
        assert_eq!(read_and_write(stored.clone()), Some(stored));
    }

    #[test]
    fn a_failure_with_a_code_that_this_release_does_not_know_is_passed_on() {
        let stored =
            json!({"text": "LATER_CODE: no.", "failure": {"code": "LATER_CODE", "later": 1}});
        assert_eq!(read_and_write(stored.clone()), Some(stored));
    }

    #[test]
    fn the_next_call_is_kept_with_its_sentence_in_its_place() {
        let next_call = json!({"name": "build", "arguments": {}});
        let failure = json!({
            "text": "EXEC_BUSY: no.\nDETAILS:\nfull",
            "failure": {"code": "EXEC_BUSY"},
            "next_line": "Call build.",
            "next_call": next_call,
        });
        let success = json!({
            "text": r#"{"complete":false,"text":"a","next":"Call build."}"#,
            "plain": true,
            "next_call": next_call,
        });
        for (stored, expected) in [
            (failure, "EXEC_BUSY: no.\nCall build.\nDETAILS:\nfull"),
            (success, "complete: false\nNEXT: Call build.\n\na"),
        ] {
            assert_eq!(read_and_write(stored.clone()).as_ref(), Some(&stored));
            let reply =
                serde_json::from_value::<StoredReply>(stored).unwrap().into_reply().unwrap();
            assert_eq!(reply.next().call.as_ref(), Some(&next_call));
            let text = match reply {
                Reply::Success(success) => success.to_text(),
                Reply::Error(error) => error.to_text(),
            };
            assert_eq!(text, expected);
        }
    }

    #[test]
    fn a_success_that_is_no_envelope_does_not_open() {
        assert_eq!(read_and_write(json!({"text": "{\"value\":1}"})), None);
    }
}
