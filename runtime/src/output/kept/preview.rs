//! A likeness of a value that is too large to show: its short parts whole, and its long ones cut.

use std::iter::Peekable;

use super::tokens::{Token, Tokens};
use super::wording;
use crate::contract::Keep;
use crate::output::integer_search::is_large_integer;
use crate::output::shorten::Encoding;
use crate::output::{JsonText, details};

/// A text or a list of up to this many bytes is never cut.
const SHORT: usize = 64;

/// How many members of each object are safe from a cut. The next figure is tried only if the
/// preview does not fit with the one before: an object with thousands is a map, and no record.
const SAFE_MEMBERS: [usize; 3] = [usize::MAX, 32, 0];

/// Deeper than any value that the library lets through, but for an author's `RawValue`.
const MAX_DEPTH: usize = 128;

pub(in crate::output) struct Preview<'a> {
    root: Node<'a>,
    keep: Keep,
}

enum Node<'a> {
    /// JSON that is shown as it is.
    Short(&'a str),
    /// Only as much as a reply could show is held.
    Text(String),
    /// Likewise, and `len` counts all the items.
    List { items: Vec<Self>, len: usize },
    /// Likewise. A name is in JSON.
    Object { members: Vec<(&'a str, Self)>, len: usize },
}

/// One try at a preview.
struct Writer {
    json: String,
    room: usize,
    /// How many bytes each text and each list may take.
    share: usize,
    safe_members: usize,
    keep: Keep,
}

impl<'a> Preview<'a> {
    /// For a reply of at most `max_bytes`.
    pub(in crate::output) fn new(json: &'a str, max_bytes: usize, keep: Keep) -> Option<Self> {
        let root = Node::read(&mut Tokens(json).peekable(), max_bytes, keep, 0)?;
        Some(Self { root, keep })
    }

    /// The fullest preview that fits `room`.
    pub(in crate::output) fn within(&self, room: usize) -> JsonText {
        let fitting = SAFE_MEMBERS.into_iter().find_map(|safe| self.with_largest_share(room, safe));
        fitting.map_or_else(|| JsonText::of(wording::NO_PREVIEW), JsonText::new)
    }

    fn with_largest_share(&self, room: usize, safe_members: usize) -> Option<String> {
        let write = |share| {
            let mut writer =
                Writer { json: String::new(), room, share, safe_members, keep: self.keep };
            writer.node(&self.root).map(|()| writer.json)
        };
        let mut best = write(SHORT)?;
        let mut fits = SHORT;
        let mut too_large = room + 1;
        while fits + 1 < too_large {
            let share = fits.midpoint(too_large);
            if let Some(json) = write(share) {
                best = json;
                fits = share;
            } else {
                too_large = share;
            }
        }
        Some(best)
    }
}

impl<'a> Node<'a> {
    fn read(
        tokens: &mut Peekable<Tokens<'a>>,
        max_held: usize,
        keep: Keep,
        depth: usize,
    ) -> Option<Self> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut len = 0;
        match tokens.next()? {
            Token::Mark("[") => {
                let mut items = Vec::new();
                while tokens.next_if_eq(&Token::Mark("]")).is_none() {
                    let item = Self::read(tokens, max_held, keep, depth + 1)?;
                    tokens.next_if_eq(&Token::Mark(","));
                    len += 1;
                    if len <= max_held {
                        items.push(item);
                    }
                }
                Some(Self::List { items, len })
            }
            Token::Mark("{") => {
                let mut members = Vec::new();
                while let Token::String(name) = tokens.next()? {
                    tokens.next_if_eq(&Token::Mark(":"))?;
                    let value = Self::read(tokens, max_held, keep, depth + 1)?;
                    tokens.next_if_eq(&Token::Mark(","));
                    len += 1;
                    if len <= max_held {
                        members.push((name, value));
                    }
                }
                Some(Self::Object { members, len })
            }
            Token::String(json) if json.len() > SHORT + "\"\"".len() => {
                let text = serde_json::from_str(json).ok()?;
                Some(Self::Text(details::cut(text, max_held, keep, Encoding::Json)))
            }
            // No schema holds a preview, so such an integer can be a string there.
            Token::Scalar(json) if is_large_integer(json) => Some(Self::Text(json.to_owned())),
            Token::String(json) | Token::Scalar(json) => Some(Self::Short(json)),
            Token::Mark(_) => None,
        }
    }
}

/// Each method gives `None` once the room is passed.
impl Writer {
    fn node(&mut self, node: &Node<'_>) -> Option<()> {
        match node {
            Node::Short(json) => self.write(json),
            Node::Text(text) => {
                self.string(&details::cut(text.clone(), self.share, self.keep, Encoding::Json))
            }
            Node::List { items, len } => self.list(items, *len),
            Node::Object { members, len } => self.object(members, *len),
        }
    }

    fn list(&mut self, items: &[Node<'_>], len: usize) -> Option<()> {
        let end = self.json.len() + self.share;
        let mut shown = 0;
        self.write("[")?;
        while shown < items.len() && self.json.len() < end {
            self.comma_after(shown)?;
            self.node(&items[shown])?;
            shown += 1;
        }
        if shown < len {
            self.comma_after(shown)?;
            self.string(&wording::entries_cut(len - shown, "item"))?;
        }
        self.write("]")
    }

    fn object(&mut self, members: &[(&str, Node<'_>)], len: usize) -> Option<()> {
        let end = self.json.len() + self.share;
        let mut shown = 0;
        self.write("{")?;
        while shown < members.len() && (shown < self.safe_members || self.json.len() < end) {
            let (name, value) = &members[shown];
            self.comma_after(shown)?;
            self.write(name)?;
            self.write(":")?;
            self.node(value)?;
            shown += 1;
        }
        if shown < len {
            self.comma_after(shown)?;
            self.write(r#""...":"#)?;
            self.string(&wording::entries_cut(len - shown, "member"))?;
        }
        self.write("}")
    }

    fn comma_after(&mut self, shown: usize) -> Option<()> {
        self.write(if shown > 0 { "," } else { "" })
    }

    fn string(&mut self, text: &str) -> Option<()> {
        self.write(JsonText::of(text).as_str())
    }

    fn write(&mut self, json: &str) -> Option<()> {
        if self.json.len() + json.len() > self.room {
            return None;
        }
        self.json.push_str(json);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, Value, json};

    use super::*;

    fn preview(value: &Value, room: usize) -> Value {
        let json = Preview::new(&value.to_string(), room, Keep::Head).unwrap().within(room);
        assert!(json.as_str().len() <= room);
        json.to_value().unwrap()
    }

    #[test]
    fn a_map_loses_members_and_the_record_around_it_does_not() {
        let map: Map<_, _> = (0..1_000).map(|key| (format!("{key:04}"), json!(key))).collect();
        let shown = preview(&json!({"map": map, "name": "last", "empty": [{}]}), 600);
        assert_eq!(shown["name"], "last");
        assert_eq!(shown["empty"], json!([{}]));
        let members = shown["map"].as_object().unwrap().len() - 1;
        assert_eq!(shown["map"]["..."], format!("[...{} members cut...]", 1_000 - members));
    }

    #[test]
    fn only_an_integer_that_javascript_would_round_becomes_a_string() {
        let past_u128 = "9".repeat(40);
        let json = format!("[9007199254740991,-9007199254740992,1e300,{past_u128}]");
        let shown = Preview::new(&json, 200, Keep::Head).unwrap().within(200);
        let expected = format!(r#"[9007199254740991,"-9007199254740992",1e300,"{past_u128}"]"#);
        assert_eq!(shown.as_str(), expected);
    }

    #[test]
    fn every_room_gives_json_that_fits() {
        let value = json!({"rows": vec![json!({"cells": vec!["é\n".repeat(80); 9]}); 9], "z": 1});
        for room in 30..700 {
            let shown = preview(&value, room);
            assert!(room < 300 || shown["z"] == 1, "{room}: {shown}");
        }
        assert_eq!(preview(&value, 30), wording::NO_PREVIEW);
    }
}
