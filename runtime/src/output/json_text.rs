//! JSON that is already written, and objects that hold some.
//!
//! serde_json has `RawValue` for this, but making one parses the text again, which costs a long
//! list a good part of its call.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value};

/// One JSON value, as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct JsonText(String);

/// Something whose length as JSON is known without writing it out.
pub(super) trait Measured {
    fn size(&self) -> usize;
}

impl JsonText {
    /// `text` must be JSON.
    pub(crate) fn new(text: String) -> Self {
        Self(text)
    }

    /// For the library's own values, which cannot fail to serialize.
    pub(crate) fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self(serde_json::to_string(value).unwrap_or_default())
    }

    /// `items` are JSON values with commas between them.
    pub(super) fn array(mut items: String) -> Self {
        items.insert(0, '[');
        items.push(']');
        Self(items)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn into_string(self) -> String {
        self.0
    }

    /// `None` if it nests deeper than serde_json reads, as only an author's `RawValue` can.
    pub(super) fn to_value(&self) -> Option<Value> {
        serde_json::from_str(&self.0).ok()
    }
}

impl Measured for JsonText {
    fn size(&self) -> usize {
        self.0.len()
    }
}

/// A JSON object whose members stay in the order of their adding.
pub(super) struct Object<'a> {
    members: Vec<(&'a str, Member<'a>)>,
}

pub(super) enum Member<'a> {
    Value(Value),
    Text(&'a str),
    Json(&'a JsonText),
    Object(Object<'a>),
}

impl<'a> Object<'a> {
    pub(super) fn new() -> Self {
        Self { members: Vec::with_capacity(8) }
    }

    pub(super) fn add(&mut self, name: &'a str, member: impl Into<Member<'a>>) {
        self.members.push((name, member.into()));
    }

    pub(super) fn add_if_some(&mut self, name: &'a str, member: Option<impl Into<Member<'a>>>) {
        if let Some(member) = member {
            self.add(name, member);
        }
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.members.retain(|(other, _)| *other != name);
    }

    pub(super) fn to_text(&self) -> JsonText {
        let long_members = self.members.iter().map(|(_, member)| match member {
            Member::Text(text) => text.len(),
            Member::Json(json) => json.size(),
            Member::Value(_) | Member::Object(_) => 0,
        });
        let mut bytes = Vec::with_capacity(long_members.sum::<usize>() + 128);
        // Writing to a `Vec` cannot fail, and all that is written is UTF-8.
        _ = self.write(&mut bytes);
        JsonText(String::from_utf8(bytes).unwrap_or_default())
    }

    pub(super) fn into_value(self) -> Option<Value> {
        let mut map = Map::new();
        for (name, member) in self.members {
            let value = match member {
                Member::Value(value) => value,
                Member::Text(text) => text.into(),
                Member::Json(json) => json.to_value()?,
                Member::Object(object) => object.into_value()?,
            };
            map.insert(name.to_owned(), value);
        }
        Some(map.into())
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"{")?;
        for (index, (name, member)) in self.members.iter().enumerate() {
            if index > 0 {
                out.write_all(b",")?;
            }
            serde_json::to_writer(&mut *out, name)?;
            out.write_all(b":")?;
            match member {
                Member::Value(value) => serde_json::to_writer(&mut *out, value)?,
                Member::Text(text) => serde_json::to_writer(&mut *out, text)?,
                Member::Json(json) => out.write_all(json.0.as_bytes())?,
                Member::Object(object) => object.write(out)?,
            }
        }
        out.write_all(b"}")
    }
}

impl Measured for Object<'_> {
    fn size(&self) -> usize {
        let mut counter = ByteCounter(0);
        _ = self.write(&mut counter);
        counter.0
    }
}

struct ByteCounter(usize);

impl Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl From<Value> for Member<'_> {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<bool> for Member<'_> {
    fn from(flag: bool) -> Self {
        Self::Value(flag.into())
    }
}

impl From<u64> for Member<'_> {
    fn from(number: u64) -> Self {
        Self::Value(number.into())
    }
}

impl<'a> From<&'a str> for Member<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a JsonText> for Member<'a> {
    fn from(json: &'a JsonText) -> Self {
        Self::Json(json)
    }
}

impl<'a> From<Object<'a>> for Member<'a> {
    fn from(object: Object<'a>) -> Self {
        Self::Object(object)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_text_the_size_and_the_value_of_an_object_agree() {
        let items = JsonText::array(r#"1,{"b":2,"a":1}"#.into());
        let mut object = Object::new();
        object.add("z", "a\"\né");
        object.add_if_some("absent", None::<u64>);
        object.add("items", &items);
        object.add("empty", Object::new());

        let expected = r#"{"z":"a\"\né","items":[1,{"b":2,"a":1}],"empty":{}}"#;
        assert_eq!(object.to_text().as_str(), expected);
        assert_eq!(object.size(), expected.len());
        let value = json!({"z": "a\"\né", "items": [1, {"a": 1, "b": 2}], "empty": {}});
        assert_eq!(object.into_value(), Some(value));
    }
}
