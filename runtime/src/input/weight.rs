//! How much a JSON value weighs, found from its text without building it.

use std::ops::Range;

use serde_json::{Map, Value};

/// What a key, a list and an object count for, where any other value counts one. It is how many
/// short strings would take the same memory.
pub(super) const KEY: usize = 2;
pub(super) const LIST: usize = 3;
pub(super) const OBJECT: usize = 10;

/// The memory that a short string takes in a tree.
pub(super) const VALUE_BYTES: usize = 64;

/// With serde_json's `raw_value` feature, the string under this key is parsed as JSON.
const RAW_VALUE_KEY: &str = "$serde_json::private::RawValue";

/// The most that a byte of JSON can count for, as in `{},`.
const MAX_VALUES_PER_BYTE: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Weight {
    /// Keys, lists and objects count for more than one.
    pub values: usize,
    /// Of compact JSON without its escapes, with one byte for a number, a boolean or null.
    pub bytes: usize,
    /// How deep lists and objects nest.
    pub depth: usize,
}

impl Weight {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::String(text) => Self { values: 1, bytes: text.len() + 3, depth: 0 },
            Value::Array(items) => Self::around(LIST, items.iter().map(Self::of)),
            Value::Object(map) => Self::of_object(map),
            _ => Self { values: 1, bytes: 2, depth: 0 },
        }
    }

    pub(crate) fn of_object(map: &Map<String, Value>) -> Self {
        Self::around(OBJECT, map.iter().map(|(key, value)| Self::of(value).with_key(key.len())))
    }

    /// The weight of the value that `json` would be parsed into. It takes no memory.
    pub(crate) fn of_json(json: &[u8]) -> Self {
        Self::of_json_from(json, 0)
    }

    fn of_json_from(json: &[u8], mut depth: usize) -> Self {
        let mut weight = Self::default();
        let mut last_string: &[u8] = &[];
        let mut holds_json = false;
        let mut rest = json;
        while let [first, after @ ..] = rest {
            let mut length = 1;
            match first {
                b'"' => {
                    let unescaped;
                    (length, unescaped) = string_lengths(rest);
                    last_string = &rest[..length];
                    let is_json = std::mem::take(&mut holds_json);
                    weight.values += if is_json { length * MAX_VALUES_PER_BYTE } else { 1 };
                    weight.bytes += unescaped + 3;
                }
                b':' => {
                    weight.values += KEY - 1;
                    holds_json = is_raw_value_key(last_string);
                }
                b'{' | b'[' => {
                    weight.values += if *first == b'{' { OBJECT } else { LIST };
                    weight.bytes += 2;
                    depth += 1;
                    weight.depth = weight.depth.max(depth);
                }
                b'}' | b']' => depth = depth.saturating_sub(1),
                b',' | b' ' | b'\t' | b'\n' | b'\r' => {}
                _ => {
                    length += after.iter().take_while(|byte| is_in_scalar(**byte)).count();
                    weight.values += 1;
                    weight.bytes += 2;
                }
            }
            rest = &rest[length..];
        }
        weight
    }

    /// The same, without the value at `part`, which is a member of a member.
    #[cfg_attr(not(any(feature = "stdio", feature = "http")), expect(dead_code))]
    pub(crate) fn of_json_without(json: &[u8], part: Range<usize>) -> Self {
        // What follows the part starts inside the two objects around it.
        Self::of_json(&json[..part.start]).beside(Self::of_json_from(&json[part.end..], 2))
    }

    /// About how much memory the value takes as a tree.
    pub(crate) fn memory(self) -> usize {
        self.values.saturating_mul(VALUE_BYTES).saturating_add(self.bytes)
    }

    pub(super) fn with_key(self, length: usize) -> Self {
        self.beside(Self { values: KEY, bytes: length.saturating_add(3), depth: 0 })
    }

    pub(super) fn beside(self, other: Self) -> Self {
        Self {
            values: self.values.saturating_add(other.values),
            bytes: self.bytes.saturating_add(other.bytes),
            depth: self.depth.max(other.depth),
        }
    }

    /// This weight `times` over, in a [`LIST`] or an [`OBJECT`].
    pub(super) fn enclosed(self, kind: usize, times: usize) -> Self {
        Self {
            values: self.values.saturating_mul(times).saturating_add(kind),
            bytes: self.bytes.saturating_mul(times).saturating_add(2),
            depth: self.depth + 1,
        }
    }

    fn around(kind: usize, parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), Self::beside).enclosed(kind, 1)
    }
}

fn is_in_scalar(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-')
}

/// The length of the string that `json` starts with: as it is written, and of its text.
fn string_lengths(json: &[u8]) -> (usize, usize) {
    let mut at = 1;
    let mut unescaped = 0;
    while at < json.len() && json[at] != b'"' {
        let (written, meant) = match &json[at..] {
            [b'\\', b'u', digits @ ..] => (6, escaped_length(digits)),
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        at += written;
        unescaped += meant;
    }
    (json.len().min(at + 1), unescaped)
}

/// The length in UTF-8 of the character with these four hex digits. Half of a pair has half.
fn escaped_length(digits: &[u8]) -> usize {
    let digits = digits.get(..4).and_then(|digits| str::from_utf8(digits).ok());
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    code.and_then(char::from_u32).map_or(2, char::len_utf8)
}

fn is_raw_value_key(string: &[u8]) -> bool {
    // Any of its characters may be written as an escape of six.
    (RAW_VALUE_KEY.len() + 2..=6 * RAW_VALUE_KEY.len() + 2).contains(&string.len())
        && matches!(string[1], b'$' | b'\\')
        && serde_json::from_slice::<String>(string).is_ok_and(|key| key == RAW_VALUE_KEY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_weighs_what_its_tree_does() {
        for json in [
            "null",
            " [ -1.5e+3 , true,\n\"\" ] ",
            r#"{"a":{"b":[[],{}]},"c":"[{\"d\":1},\\"}"#,
            r#"["\u0041\u00e9\u8a9e\ud83d\ude00\n語"]"#,
        ] {
            let tree = serde_json::from_str(json).unwrap();
            assert_eq!(Weight::of_json(json.as_bytes()), Weight::of(&tree), "{json}");
        }
        assert_eq!(Weight::of_json(br#"{"a":[1,"b"]}"#).values, 17);
    }

    #[test]
    fn json_that_serde_would_find_in_a_string_is_counted() {
        let inner = format!("[{}{{}}]", "{},".repeat(100));
        for key in [RAW_VALUE_KEY, r"\u0024serde_json::private::RawValue"] {
            let json = format!(r#"{{"{key}": "{inner}"}}"#);
            assert!(Weight::of_json(json.as_bytes()).values > 100 * OBJECT);
        }
    }

    #[test]
    fn text_that_breaks_off_is_weighed_as_far_as_it_goes() {
        for json in ["[\"", "[\"\\", "[\"\\u0", "[x"] {
            assert_eq!(Weight::of_json(json.as_bytes()).values, LIST + 1, "{json}");
        }
    }
}
