//! A serializer that refuses what would silently break the output schema or a client's parser:
//! NaN and infinity, which serde_json writes as `null`, and very deep nesting.

use serde::ser::{self, Error, Serialize, Serializer};

/// Common JSON parsers stop at 128 levels, and the protocol adds a few.
const MAX_DEPTH: u8 = 100;

/// Wraps a value, a serializer, or the state of a list or a map that is being serialized.
pub(super) struct Validating<T> {
    inner: T,
    depth: u8,
}

impl<T> Validating<T> {
    pub(super) fn new(inner: T) -> Self {
        Self::at(inner, 0)
    }

    fn at(inner: T, depth: u8) -> Self {
        Self { inner, depth }
    }
}

impl<T: Serialize + ?Sized> Serialize for Validating<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.depth > MAX_DEPTH {
            return Err(S::Error::custom("the value nests too deep"));
        }
        self.inner.serialize(Validating::at(serializer, self.depth))
    }
}

macro_rules! plain {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($name),*)
        }
    )*};
}

macro_rules! floats {
    ($($method:ident($type:ty);)*) => {$(
        fn $method(self, value: $type) -> Result<S::Ok, S::Error> {
            if !value.is_finite() {
                return Err(S::Error::custom(format_args!("JSON has no number {value}")));
            }
            self.inner.$method(value)
        }
    )*};
}

macro_rules! wrappers {
    ($($method:ident($($name:ident: $type:ty),*) + $levels:literal;)*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($name: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            self.inner.$method($($name,)* &Validating::at(value, self.depth + $levels))
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($name:ident: $type:ty),*) -> $state:ident + $levels:literal;)*) => {$(
        type $state = Validating<S::$state>;

        fn $method(self, $($name: $type),*) -> Result<Self::$state, S::Error> {
            Ok(Validating::at(self.inner.$method($($name),*)?, self.depth + $levels))
        }
    )*};
}

impl<S: Serializer> Serializer for Validating<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    plain! {
        serialize_bool(value: bool); serialize_char(value: char);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32);
        serialize_i64(value: i64); serialize_i128(value: i128);
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32);
        serialize_u64(value: u64); serialize_u128(value: u128);
        serialize_str(value: &str); serialize_bytes(value: &[u8]);
        serialize_none(); serialize_unit(); serialize_unit_struct(name: &'static str);
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str);
    }

    floats! {
        serialize_f32(f32); serialize_f64(f64);
    }

    wrappers! {
        serialize_some() + 0;
        serialize_newtype_struct(name: &'static str) + 0;
        serialize_newtype_variant(name: &'static str, index: u32, variant: &'static str) + 1;
    }

    compounds! {
        serialize_seq(len: Option<usize>) -> SerializeSeq + 1;
        serialize_tuple(len: usize) -> SerializeTuple + 1;
        serialize_tuple_struct(name: &'static str, len: usize) -> SerializeTupleStruct + 1;
        serialize_map(len: Option<usize>) -> SerializeMap + 1;
        serialize_struct(name: &'static str, len: usize) -> SerializeStruct + 1;
        serialize_tuple_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeTupleVariant + 2;
        serialize_struct_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeStructVariant + 2;
    }
}

macro_rules! states {
    ($($state:ident { $($method:ident($($key:ident)?))* })*) => {$(
        impl<S: ser::$state> ser::$state for Validating<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), S::Error>
            where
                T: Serialize + ?Sized,
            {
                self.inner.$method($($key,)? &Validating::at(value, self.depth))
            })*

            fn end(self) -> Result<S::Ok, S::Error> {
                self.inner.end()
            }
        }
    )*};
}

states! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn write(value: &impl Serialize) -> Result<String, String> {
        serde_json::to_string(&Validating::new(value)).map_err(|error| error.to_string())
    }

    #[test]
    fn a_number_that_json_lacks_is_refused_at_any_depth() {
        assert_eq!(write(&[Some(0.5)]).unwrap(), "[0.5]");
        assert_eq!(write(&[Some(f32::NAN)]).unwrap_err(), "JSON has no number NaN");
    }

    #[test]
    fn a_hundred_levels_are_the_most() {
        let nested = |levels| (0..levels).fold(Value::Null, |inner, _| json!([inner]));
        assert!(write(&nested(100)).is_ok());
        assert_eq!(write(&nested(101)).unwrap_err(), "the value nests too deep");
    }
}
