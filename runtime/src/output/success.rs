//! A successful reply: the data, and the envelope of members that say what was cut.

use serde_json::{Value, json};

use super::json_text::{Measured, Object};
use super::kept::{Keeping, Overflow, RESULT_ID};
use super::next::NEXT;
use super::{
    Adjustments, EXACT_INTEGERS, JsonText, LargeIntegers, Next, content_wording, plain, wording,
};

/// The most that [`Success::note_joined`] adds to the size of a success.
pub(crate) const JOINED_BYTES: usize = r#","notice":"""#.len() + wording::JOINED.len();

/// It is written as one JSON object, with the members in this order, or else in [`plain`] form.
#[derive(Clone, Debug)]
pub(crate) struct Success {
    pub is_plain: bool,
    pub is_complete: bool,
    pub notice: Option<String>,
    pub keeping: Keeping,
    pub data: Data,
    pub attachments: Attachments,
    pub integers: LargeIntegers,
    pub hint: Option<String>,
    pub adjustments: Adjustments,
    pub next: Next,
    /// It is no member, and is gone before a reply is written.
    pub overflow: Option<Box<Overflow>>,
}

/// The members that depend on the return type. docs/replies.md says what each means.
#[derive(Clone, Debug)]
pub(crate) enum Data {
    List {
        returned: u64,
        total: Option<u64>,
        next_offset: Option<u64>,
        next_cursor: Option<String>,
        /// The offsets of the items that are too large for any page.
        omitted: Vec<u64>,
        meta: Option<JsonText>,
        items: JsonText,
    },
    Text {
        total_bytes: Option<u64>,
        next_offset: Option<u64>,
        next_cursor: Option<String>,
        text: String,
    },
    Value(JsonText),
    /// In place of a value that is too large.
    Preview(JsonText),
    Batch {
        total: u64,
        omitted: Omitted,
        failed: JsonText,
        succeeded: JsonText,
    },
    Media(Vec<Block>),
    /// A handle to a task, in place of its result.
    Task {
        id: String,
        status: TaskStatus,
        progress: Option<Progress>,
    },
    /// Every member after `notice`, as a task store gave it back.
    #[cfg(feature = "redis")]
    Stored {
        members: Vec<(String, JsonText)>,
        /// The member `text` of a plain success, which is then not among the others.
        text: Option<String>,
        blocks: Vec<Block>,
    },
}

/// What comes with a text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attachments {
    pub value: Option<JsonText>,
    /// Those of the value.
    pub integers: LargeIntegers,
    pub blocks: Vec<Block>,
    /// Those of the places that `read_result` has found.
    pub offsets: Option<Vec<u64>>,
}

/// How many outcomes of a batch did not fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Omitted {
    pub failed: usize,
    pub succeeded: usize,
}

/// Content that travels beside the JSON object. Image and audio data are in base64.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Block {
    Image { data: String, mime_type: String },
    Audio { data: String, mime_type: String },
    Link { uri: String, name: String, description: Option<String>, mime_type: Option<String> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TaskStatus {
    Working,
    Completed,
}

/// How far a call's work has got.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Progress {
    pub done: u64,
    pub total: Option<u64>,
    pub message: Option<String>,
}

impl Success {
    /// A success that is complete unless it has a notice.
    pub(crate) fn new(notice: Option<String>, data: Data) -> Self {
        let is_complete = notice.is_none();
        Self {
            is_plain: false,
            is_complete,
            notice,
            keeping: Keeping::Unneeded,
            data,
            attachments: Attachments::default(),
            integers: LargeIntegers::default(),
            hint: None,
            adjustments: Adjustments::default(),
            next: Next::default(),
            overflow: None,
        }
    }

    /// The text that the model reads.
    pub(crate) fn to_text(&self) -> String {
        if self.is_plain { plain::write(self) } else { self.to_json() }
    }

    /// The whole envelope, even of a plain success.
    pub(crate) fn to_json(&self) -> String {
        self.to_object().to_text().into_string()
    }

    /// What goes in `_meta["failure-first/reply"]` of a plain success: all members but `text`.
    pub(crate) fn to_facts(&self) -> Option<Value> {
        let mut object = self.to_object();
        object.remove("text");
        object.into_value()
    }

    /// The same object as a tree, for a transport that wants one.
    pub(crate) fn to_value(&self) -> Option<Value> {
        self.to_object().into_value()
    }

    /// The length of [`to_text`](Self::to_text), which is what `max_bytes` limits.
    pub(crate) fn len(&self) -> usize {
        if self.is_plain { plain::size(self) } else { self.to_object().size() }
    }

    /// The content that goes beside the text.
    pub(crate) fn blocks(&self) -> &[Block] {
        match &self.data {
            Data::Media(blocks) => blocks,
            #[cfg(feature = "redis")]
            Data::Stored { blocks, .. } => blocks,
            _ => &self.attachments.blocks,
        }
    }

    /// The author's text, which is empty if the data is of another kind.
    pub(super) fn authors_text(&self) -> &str {
        match &self.data {
            Data::Text { text, .. } => text,
            #[cfg(feature = "redis")]
            Data::Stored { text: Some(text), .. } => text,
            _ => "",
        }
    }

    /// What the author returned, if it was a value, a list or a text, and not null.
    pub(super) fn into_authors_data(self) -> Option<Value> {
        let data = match self.data {
            Data::Text { text, .. } if text.is_empty() && self.attachments.value.is_some() => {
                self.attachments.value?.to_value()?
            }
            Data::Value(json) | Data::Preview(json) | Data::List { items: json, .. } => {
                json.to_value()?
            }
            Data::Text { text, .. } => text.into(),
            _ => return None,
        };
        (!data.is_null()).then_some(data)
    }

    pub(super) fn note_joined(&mut self) {
        match &mut self.notice {
            Some(notice) => notice.extend([" ", wording::JOINED]),
            None => self.notice = Some(wording::JOINED.to_owned()),
        }
    }

    /// For a client that takes no audio. The notice still ends with what to do next.
    pub(crate) fn note_audio_left_out(&mut self) {
        self.is_complete = false;
        self.notice = Some(content_wording::audio_left_out(self.notice.as_deref()));
    }

    fn to_object(&self) -> Object<'_> {
        let mut object = Object::new();
        object.add("complete", self.is_complete);
        object.add_if_some("notice", self.notice.as_deref());
        object.add_if_some(RESULT_ID, self.keeping.id().map(Value::from));
        self.data.add_to(&mut object);
        self.attachments.add_to(&mut object);
        object.add_if_some(EXACT_INTEGERS, self.integers.to_object());
        object.add_if_some("hint", self.hint.as_deref());
        object.add_if_some("defaults", self.adjustments.defaults.as_ref());
        object.add_if_some("repaired", self.adjustments.repaired.as_ref());
        object.add_if_some(NEXT, self.next.sentence.as_deref());
        object
    }
}

impl Measured for Success {
    fn size(&self) -> usize {
        self.len()
    }
}

impl Data {
    /// These members alone, as an object.
    pub(super) fn to_json(&self) -> JsonText {
        let mut object = Object::new();
        self.add_to(&mut object);
        object.to_text()
    }

    fn add_to<'a>(&'a self, object: &mut Object<'a>) {
        match self {
            Self::List { returned, total, next_offset, next_cursor, omitted, meta, items } => {
                object.add("returned", *returned);
                object.add_if_some("total", *total);
                object.add_if_some("next_offset", *next_offset);
                object.add_if_some("next_cursor", next_cursor.as_deref());
                if !omitted.is_empty() {
                    object.add("omitted", json!(omitted));
                }
                object.add_if_some("meta", meta.as_ref());
                object.add("items", items);
            }
            Self::Text { total_bytes, next_offset, next_cursor, text } => {
                object.add_if_some("total_bytes", *total_bytes);
                object.add_if_some("next_offset", *next_offset);
                object.add_if_some("next_cursor", next_cursor.as_deref());
                object.add("text", text.as_str());
            }
            Self::Value(value) => object.add("value", value),
            Self::Preview(preview) => object.add("preview", preview),
            Self::Batch { total, omitted, failed, succeeded } => {
                object.add("total", *total);
                if omitted.total() > 0 {
                    let counts = json!({"failed": omitted.failed, "succeeded": omitted.succeeded});
                    object.add("omitted", counts);
                }
                object.add("failed", failed);
                object.add("succeeded", succeeded);
            }
            // A client that shows only the object must still learn what came with it.
            Self::Media(blocks) => {
                object.add("media", Value::from_iter(blocks.iter().map(Block::summary)));
            }
            Self::Task { id, status, progress } => {
                object.add("task_id", id.as_str());
                object.add("status", status.as_str());
                object.add_if_some("progress", progress.as_ref().map(Progress::to_object));
            }
            #[cfg(feature = "redis")]
            Self::Stored { members, text, .. } => {
                for (name, json) in members {
                    object.add(name, json);
                }
                object.add_if_some("text", text.as_deref());
            }
        }
    }
}

impl Attachments {
    /// The most that they add to a reply, with the blocks that travel beside it.
    pub(super) fn size(&self, is_plain: bool) -> usize {
        let of_blocks: usize = self.blocks.iter().map(Block::size).sum();
        if is_plain {
            return of_blocks + plain::size_of_links(&self.blocks);
        }
        let mut members = Object::new();
        self.add_to(&mut members);
        of_blocks + members.size() + self.integers.size()
    }

    fn add_to<'a>(&'a self, object: &mut Object<'a>) {
        object.add_if_some("value", self.value.as_ref());
        object.add_if_some("offsets", self.offsets.as_deref().map(Value::from));
        if !self.blocks.is_empty() {
            object.add("media", Value::from_iter(self.blocks.iter().map(Block::summary)));
        }
    }
}

impl Omitted {
    pub(super) fn total(self) -> usize {
        self.failed + self.succeeded
    }
}

impl Block {
    /// What it counts against `max_bytes`, besides its summary.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Image { data, .. } | Self::Audio { data, .. } => data.len(),
            Self::Link { description, .. } => description.as_ref().map_or(0, String::len),
        }
    }

    pub(super) fn size_with_summary(&self) -> usize {
        self.size() + self.summary().to_string().len() + ",".len()
    }

    fn summary(&self) -> Value {
        match self {
            Self::Image { mime_type, .. } => json!({"type": "image", "mime_type": mime_type}),
            Self::Audio { mime_type, .. } => json!({"type": "audio", "mime_type": mime_type}),
            Self::Link { uri, name, .. } => json!({"type": "link", "uri": uri, "name": name}),
        }
    }
}

impl TaskStatus {
    fn as_str(self) -> &'static str {
        match self {
            Self::Working => "working",
            Self::Completed => "completed",
        }
    }
}

impl Progress {
    fn to_object(&self) -> Object<'_> {
        let mut object = Object::new();
        object.add("done", self.done);
        object.add_if_some("total", self.total);
        object.add_if_some("message", self.message.as_deref());
        object
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seven(notice: Option<&str>) -> Success {
        Success::new(notice.map(str::to_owned), Data::Value(JsonText::of(&7)))
    }

    #[test]
    fn complete_and_the_notice_come_before_the_data() {
        let success = Success { hint: Some("Ask.".into()), ..seven(Some("Cut.")) };
        assert_eq!(
            success.to_text(),
            r#"{"complete":false,"notice":"Cut.","value":7,"hint":"Ask."}"#
        );
    }

    #[test]
    fn a_join_adds_to_the_notice_and_leaves_complete_alone() {
        let mut cut = seven(Some("Say \"no\"."));
        cut.note_joined();
        assert_eq!(cut.notice, Some(format!("Say \"no\". {}", wording::JOINED)));

        let mut whole = seven(None);
        whole.note_joined();
        assert!(whole.is_complete);
        assert_eq!(whole.len(), seven(None).len() + JOINED_BYTES);
    }
}
