//! Values that serde decodes: those of a type that only it knows, and those of `deserialize_with`.

use std::fmt::Display;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use serde_json::Value;

use super::left_out::WORDS_FOR_NOTHING;
use super::names::respelt;
use super::note::{Problem, Repair};
use super::quoted::{self, TooWide};
use super::weight::Weight;
use super::{Check, Codec, Decoder, ToolInput, echo};
use crate::contract::text::SECRET;
use crate::contract::wording::Unit;
use crate::contract::{Bounds, Choices, Format, OpaqueKind, Presence, Shape};

/// The codec of a type with `#[bounds(max_bytes = ..)]`.
pub struct Opaque;

impl<T: DeserializeOwned + JsonSchema> Codec<T> for Opaque {
    const SHAPE: Shape = Shape::Opaque {
        schema: |generator| generator.subschema_for::<T>(),
        presence: presence::<T>,
    };
    const DECODER: Decoder<T> = Decoder::new(decode, |_| T::deserialize(Nothing::Absent).ok());
}

fn presence<T: DeserializeOwned>() -> Presence {
    if T::deserialize(Nothing::Absent).is_err() {
        Presence::Required
    } else if T::deserialize(Nothing::Null).is_err() {
        Presence::Optional
    } else {
        Presence::Nullable
    }
}

fn kind<T: JsonSchema>() -> OpaqueKind {
    OpaqueKind::of(|generator| generator.subschema_for::<T>())
}

fn decode<T: DeserializeOwned + JsonSchema>(
    value: Value,
    bounds: &Bounds,
    check: &mut Check<'_>,
) -> Option<T> {
    let bytes = json_length(&value);
    if !bounds.contains_count(bytes) {
        let kind = kind::<T>();
        if kind.is_limited_by(bounds) {
            check.count_within(bytes, bounds, Unit::Bytes)?;
        }
        return check.fault(|check| Problem::TooLongFor { kind, got: check.echo_opaque(&value) });
    }
    let cleared = if value.is_null() { T::deserialize(Nothing::Null).ok() } else { None };
    let (value, decoded) = match cleared.map_or_else(|| T::deserialize(&value), Ok) {
        Ok(decoded) => (value, decoded),
        Err(error) => {
            let text = value.as_str().filter(|_| check.may_repair());
            match text.and_then(|text| reread(text, check.room.values)) {
                Some(Reading::Nothing(decoded)) => {
                    check.repair(Repair::LeftOut);
                    (Value::Null, decoded)
                }
                Some(Reading::Name(name, decoded)) => {
                    check.respelt(&name);
                    (name.into(), decoded)
                }
                Some(Reading::Json(parsed, decoded)) => {
                    let kind = echo::type_name(&parsed);
                    (check.unquoted(parsed, kind)?, decoded)
                }
                Some(Reading::TooWide) => return check.too_wide(),
                None => return check.refuse(&value, &error, kind::<T>),
            }
        }
    };
    check.keep_json(value);
    Some(decoded)
}

/// Another way to take text that a type has refused.
enum Reading<T> {
    Nothing(T),
    /// The name of its enum that differs only in case and separators.
    Name(String, T),
    Json(Value, T),
    /// It is JSON of too many values to try.
    TooWide,
}

fn reread<T: DeserializeOwned + JsonSchema>(text: &str, max_values: usize) -> Option<Reading<T>> {
    if let OpaqueKind::Choices(Choices { names, .. }) = kind::<T>()
        && let Some(name) = respelt(text, names.iter().map(String::as_str))
    {
        let decoded = T::deserialize(Value::from(name)).ok()?;
        return Some(Reading::Name(name.to_owned(), decoded));
    }
    if WORDS_FOR_NOTHING.contains(&text) {
        let absent = T::deserialize(Nothing::Absent).ok()?;
        return (presence::<T>() == Presence::Optional).then_some(Reading::Nothing(absent));
    }
    let parsed = match quoted::parse(text, max_values) {
        Ok(parsed) => parsed?,
        Err(TooWide) => return Some(Reading::TooWide),
    };
    let decoded = T::deserialize(&parsed).ok()?;
    Some(Reading::Json(parsed, decoded))
}

impl Check<'_> {
    /// For a field with `deserialize_with`. The value is checked as a `W`, the type that the
    /// schema shows. Then `read`, the author's function, decodes it as it was sent.
    pub fn read_with<W, T>(
        &mut self,
        value: Value,
        bounds: &Bounds,
        shown: Decoder<W>,
        read: fn(&Value) -> Result<T, serde_json::Error>,
    ) -> Option<T> {
        // The function would not see a repair, and could pass over a key that was said to be read.
        let mode = self.mode;
        self.mode.is_strict |= value.is_object() || value.is_array();
        let checked = self.with_copy(&value, |check, copy| (shown.decode)(copy, bounds, check));
        self.mode = mode;
        checked?;
        match read(&value) {
            Ok(decoded) => Some(decoded),
            Err(error) => self.refuse(&value, &error, || format_of(bounds)),
        }
    }

    fn with_copy<T>(
        &mut self,
        value: &Value,
        decode: impl FnOnce(&mut Self, Value) -> Option<T>,
    ) -> Option<T> {
        let memory = Weight::of(value).memory();
        self.reserve(memory)?;
        let decoded = decode(self, value.clone());
        self.room.bytes += memory;
        decoded
    }

    /// For a type with serde's `from` or `try_from`.
    pub fn converted<S: ToolInput, T: TryFrom<S, Error: Display>>(
        &mut self,
        value: Value,
        bounds: &Bounds,
    ) -> Option<T> {
        let shown = if value.is_object() || value.is_array() { Value::Null } else { value.clone() };
        match T::try_from(S::decode(value, bounds, self)?) {
            Ok(converted) => Some(converted),
            Err(error) => self.refuse(&shown, &error, || format_of(bounds)),
        }
    }

    fn refuse<T>(
        &mut self,
        value: &Value,
        error: &dyn Display,
        kind: impl FnOnce() -> OpaqueKind,
    ) -> Option<T> {
        self.fault(|check| {
            // The error may quote the value that it refuses, or a part of it.
            let reason = error.to_string();
            let has_secret =
                check.secrets.iter().any(|secret| !secret.is_empty() && reason.contains(secret));
            let reason = if check.in_secret || has_secret { SECRET.into() } else { reason };
            Problem::Refused { kind: kind(), got: check.echo_opaque(value), reason }
        })
    }

    fn echo_opaque(&self, value: &Value) -> String {
        echo::echo(value, self.in_secret)
    }

    /// Notes a value that is not taken apart: as a secret if it is one, and to be kept if values are.
    pub(super) fn keep_json(&mut self, mut value: Value) {
        if self.in_secret {
            self.keep_secrets_in(&value);
        }
        self.keep_value(|| {
            value.sort_all_objects();
            value.to_string()
        });
    }

    fn keep_secrets_in(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.keep_secret(text.clone()),
            Value::Number(number) => self.keep_secret(number.to_string()),
            Value::Array(items) => items.iter().for_each(|item| self.keep_secrets_in(item)),
            Value::Object(map) => map.values().for_each(|item| self.keep_secrets_in(item)),
            Value::Bool(_) | Value::Null => {}
        }
    }
}

fn format_of(bounds: &Bounds) -> OpaqueKind {
    bounds.format.and_then(Format::named).map_or(OpaqueKind::Other, OpaqueKind::Format)
}

/// The length of `value` as compact JSON, which is not kept.
fn json_length(value: &Value) -> usize {
    struct Counter(usize);

    impl Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut counter = Counter(0);
    _ = serde_json::to_writer(&mut counter, value);
    counter.0
}

/// A deserializer that only an `Option` accepts.
enum Nothing {
    /// Gives `None`.
    Absent,
    /// Gives `Some(None)`, which takes an `Option<Option<_>>`.
    Null,
}

impl<'de> Deserializer<'de> for Nothing {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("absent"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Absent => visitor.visit_none(),
            Self::Null => visitor.visit_some(Self::Absent),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
