//! Booleans, numbers and text.

use std::num::NonZero;

use serde_json::Value;

use super::note::{Problem, Repair};
use super::{Check, ToolInput, echo};
use crate::contract::wording::Unit;
use crate::contract::{Bounds, Number, Shape};

/// From here on, a float may stand for several integers.
const EXACT_FLOATS: f64 = 9_007_199_254_740_992.0;

impl Check<'_> {
    fn boolean(&mut self, value: Value) -> Option<bool> {
        let flag = match &value {
            Value::Bool(flag) => Some(*flag),
            Value::String(text) if self.may_repair() && text.len() < 16 => {
                let flag = text.trim().to_ascii_lowercase().parse().ok();
                flag.inspect(|_| self.repair(Repair::Unquoted("boolean")))
            }
            _ => None,
        };
        let flag = flag.or_else(|| self.mismatch("boolean", &value))?;
        self.keep_value(|| flag.to_string());
        Some(flag)
    }

    fn integer(&mut self, value: Value, bounds: &Bounds) -> Option<i128> {
        let number = match self.number(&value, "integer")? {
            Number::Float(float) if float.fract() != 0.0 => {
                return self.mismatch("integer", &value);
            }
            Number::Float(float) if float.abs() < EXACT_FLOATS => Number::Int(float as i128),
            number => number,
        };
        match self.within(number, bounds)? {
            Number::Int(int) => Some(int),
            Number::Float(_) => self.fault(|_| Problem::Inexact),
        }
    }

    fn float(&mut self, value: Value, bounds: &Bounds) -> Option<f64> {
        let number = match self.number(&value, "number")? {
            Number::Float(float) => Number::new(float as i128, float, size_of::<f64>()),
            int => int,
        };
        self.within(number, bounds).map(Number::as_f64)
    }

    #[inline]
    fn number(&mut self, value: &Value, expected: &'static str) -> Option<Number> {
        let read = |number: &serde_json::Number| match number.as_i128() {
            Some(int) => Some(Number::Int(int)),
            None => number.as_f64().map(Number::Float),
        };
        let number = match value {
            Value::Number(number) => read(number),
            // The keys of a JSON object are text, so there one spelling of an integer is no slip.
            Value::String(text) if self.in_key => {
                let int = text.parse().ok().filter(|int: &i128| int.to_string() == *text);
                int.map(Number::Int)
            }
            Value::String(text) if self.may_repair() && text.len() < 64 => {
                let number = text.trim().parse().ok().as_ref().and_then(read);
                number.inspect(|_| self.repair(Repair::Unquoted("number")))
            }
            _ => None,
        };
        number.or_else(|| self.mismatch(expected, value))
    }

    #[inline]
    fn within(&mut self, number: Number, bounds: &Bounds) -> Option<Number> {
        if !bounds.contains(number) {
            return self.fault(|check| Problem::Range {
                bounds: Box::new(*bounds),
                unit: Unit::Value,
                got: echo::echo(&number.to_json(), check.in_secret),
            });
        }
        if self.in_secret {
            self.keep_secret(number.to_json().to_string());
        }
        self.keep_value(|| number.to_json().to_string());
        Some(number)
    }

    /// The text of an integer, for `or_integer`. A larger one may have been rounded on its way.
    fn digits(&mut self, value: &Value, bounds: &Bounds) -> Option<String> {
        let integer = value.as_i64().filter(|integer| integer.unsigned_abs() <= 1 << 53)?;
        (bounds.or_integer && self.may_repair()).then(|| {
            self.repair(Repair::Quoted);
            integer.to_string()
        })
    }

    fn text(&mut self, value: Value, bounds: &Bounds) -> Option<String> {
        let text = match value {
            Value::String(text) => text,
            other => self.digits(&other, bounds).or_else(|| self.mismatch("string", &other))?,
        };
        // A character is one to four bytes, so most texts need no counting.
        if text.len() > bounds.max_count() || text.len().div_ceil(4) < bounds.min_count() {
            self.count_within(text.chars().count(), bounds, Unit::Characters)?;
        }
        if let Some(pattern) = bounds.pattern.map(|pattern| pattern())
            && !pattern.is_match(&text)
        {
            return self.fault(|check| Problem::Pattern {
                pattern: pattern.source,
                got: echo::echo(&text.into(), check.in_secret),
            });
        }
        if self.in_secret {
            self.keep_secret(text.clone());
        }
        self.keep_value(|| serde_json::to_string(&text).unwrap_or_default());
        Some(text)
    }
}

impl ToolInput for bool {
    const SHAPE: Shape = Shape::Bool;

    #[inline]
    fn decode(value: Value, _: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        check.boolean(value)
    }
}

impl ToolInput for String {
    const SHAPE: Shape = Shape::Text;

    #[inline]
    fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        check.text(value, bounds)
    }
}

// The checklist has seen to it that the bounds lie within the type, so the casts lose nothing.
macro_rules! numbers {
    ($($type:ty),* => $shape:expr, $method:ident) => {$(
        impl ToolInput for $type {
            const SHAPE: Shape = $shape;

            fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
                check.$method(value, bounds).map(|number| number as Self)
            }
        }
    )*};
}

numbers! {
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize
        => Shape::Integer { min: Self::MIN as i128, max: Self::MAX as i128 }, integer
}
numbers!(f32 => Shape::Float { max: f32::MAX as f64 }, float);
numbers!(f64 => Shape::Float { max: f64::MAX }, float);

macro_rules! non_zero {
    ($($type:ty),*) => {$(
        impl ToolInput for NonZero<$type> {
            const SHAPE: Shape = Shape::Integer { min: 1, max: <$type>::MAX as i128 };

            fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
                Self::new(<$type>::decode(value, bounds, check)?)
            }
        }
    )*};
}

non_zero!(u8, u16, u32, u64, usize);
