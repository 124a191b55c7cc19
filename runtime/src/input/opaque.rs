//! Types that only serde and schemars know: bounded by size, then left to serde.

use schemars::JsonSchema;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use serde_json::Value;

use super::check::{Problem, Repair};
use super::{Check, Codec, Decoder, echo};
use crate::contract::text::SECRET;
use crate::contract::wording::Unit;
use crate::contract::{Bounds, Shape};

/// The codec of a type with `#[bounds(max_bytes = ..)]`.
pub struct Opaque;

impl<T: DeserializeOwned + JsonSchema> Codec<T> for Opaque {
    const SHAPE: Shape = Shape::Opaque {
        schema: |generator| generator.subschema_for::<T>(),
        is_optional: || T::deserialize(Absent).is_ok(),
    };
    const DECODER: Decoder<T> = Decoder { decode, absent: |_| T::deserialize(Absent).ok() };
}

fn decode<T: DeserializeOwned>(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<T> {
    check.count_within(value.to_string().len(), bounds, Unit::Bytes)?;
    let (value, decoded) = match T::deserialize(&value) {
        Ok(decoded) => (value, decoded),
        Err(error) => match value.as_str().filter(|_| check.may_repair()).and_then(reread) {
            Some((Value::Null, decoded)) => {
                check.repair(Repair::LeftOut);
                (Value::Null, decoded)
            }
            Some((parsed, decoded)) => {
                let kind = echo::type_name(&parsed);
                (check.unquoted(parsed, kind)?, decoded)
            }
            None => {
                // serde quotes the value that it refuses.
                let reason = if check.in_secret { SECRET.into() } else { error.to_string() };
                return check.fault(|_| Problem::Refused(reason));
            }
        },
    };
    if check.in_secret {
        collect_secrets(&value, &mut check.secrets);
    }
    check.keep_value(|| {
        let mut value = value;
        value.sort_all_objects();
        value.to_string()
    });
    Some(decoded)
}

/// Reads text that the type refused as JSON, or as nothing if it is empty.
fn reread<T: DeserializeOwned>(text: &str) -> Option<(Value, T)> {
    if text.is_empty() {
        return Some((Value::Null, T::deserialize(Absent).ok()?));
    }
    let parsed: Value = serde_json::from_str(text).ok()?;
    let decoded = T::deserialize(&parsed).ok()?;
    Some((parsed, decoded))
}

fn collect_secrets(value: &Value, secrets: &mut Vec<String>) {
    match value {
        Value::String(text) => secrets.push(text.clone()),
        Value::Number(number) => secrets.push(number.to_string()),
        Value::Array(items) => items.iter().for_each(|item| collect_secrets(item, secrets)),
        Value::Object(map) => map.values().for_each(|item| collect_secrets(item, secrets)),
        Value::Bool(_) | Value::Null => {}
    }
}

/// What serde shows a field that is not there: only an `Option` accepts it.
struct Absent;

impl<'de> Deserializer<'de> for Absent {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("absent"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
