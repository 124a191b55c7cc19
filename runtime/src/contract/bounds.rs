//! The limits that an author sets on a value, and the constants that they are made of.

use std::sync::OnceLock;

use serde_json::Value;

/// One level of `#[bounds(..)]`. `min` and `max` are in the unit of the shape: value, characters, items or bytes.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub pattern: Option<fn() -> &'static Pattern>,
    /// Whether text may be sent as an integer.
    pub or_integer: bool,
    /// The format that schemars was told that text has. It is described, and not enforced.
    pub format: Option<&'static str>,
    pub each: Option<&'static Bounds>,
    pub keys: Option<&'static Bounds>,
}

#[derive(Clone, Copy)]
pub enum Number {
    Int(i128),
    Float(f64),
}

/// A default or an example.
#[derive(Clone, Copy)]
pub enum Literal {
    Bool(bool),
    Number(Number),
    Text(&'static str),
    List(&'static [Literal]),
    Computed(fn() -> Value),
    /// From `#[serde(default)]`. The decoder makes the value, so this is only for showing it.
    Serde(fn() -> Value),
}

/// A regular expression, compiled when it is first used.
pub struct Pattern {
    pub source: &'static str,
    compiled: OnceLock<Option<regex_lite::Regex>>,
}

impl Bounds {
    pub(crate) const NONE: Self = Self::new(None, None);

    pub const fn new(min: Option<Number>, max: Option<Number>) -> Self {
        Self { min, max, pattern: None, or_integer: false, format: None, each: None, keys: None }
    }

    pub(crate) const fn between(min: i128, max: i128) -> Self {
        Self::new(Some(Number::Int(min)), Some(Number::Int(max)))
    }

    pub const fn each(&self) -> &'static Self {
        match self.each {
            Some(each) => each,
            None => &Self::NONE,
        }
    }

    pub const fn keys(&self) -> &'static Self {
        match self.keys {
            Some(keys) => keys,
            None => &Self::NONE,
        }
    }

    #[inline]
    pub(crate) const fn contains(&self, number: Number) -> bool {
        !matches!(self.min, Some(min) if number.is_less_than(min))
            && !matches!(self.max, Some(max) if max.is_less_than(number))
    }

    #[inline]
    pub(crate) const fn contains_count(&self, count: usize) -> bool {
        self.contains(Number::Int(count as i128))
    }

    /// Whether they are those of a paging offset, whose maximum is only the edge of JSON's integers.
    pub(crate) fn is_any_offset(&self) -> bool {
        matches!((self.min, self.max), (Some(Number::Int(0)), Some(Number::Int(max))) if max == super::MAX_OFFSET.into())
    }

    /// The fewest characters, items or bytes that are allowed.
    #[inline]
    pub fn min_count(&self) -> usize {
        self.min.and_then(Number::as_count).unwrap_or(0)
    }

    /// The most characters, items or bytes that are allowed.
    #[inline]
    pub fn max_count(&self) -> usize {
        self.max.and_then(Number::as_count).unwrap_or(usize::MAX)
    }
}

impl Number {
    /// Reads a constant of any number type. The macro does not know the type, so it passes the
    /// constant cast to both `i128` and `f64`, with the size of its type.
    pub const fn new(int: i128, float: f64, size: usize) -> Self {
        if int as f64 == float {
            return Self::Int(int);
        }
        // `0.1_f32 as f64` is 0.10000000149, which would refuse 0.1. Find what the author wrote.
        let mut scale = 10.0;
        while size == size_of::<f32>() && scale < 1e30 {
            let decimal = (float * scale + 0.5 * float.signum()) as i128 as f64 / scale;
            if decimal as f32 == float as f32 {
                return Self::Float(decimal);
            }
            scale *= 10.0;
        }
        Self::Float(float)
    }

    pub const fn as_f64(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Float(float) => float,
        }
    }

    #[inline]
    fn as_count(self) -> Option<usize> {
        match self {
            Self::Int(int) => usize::try_from(int).ok(),
            Self::Float(_) => None,
        }
    }

    #[inline]
    pub(crate) const fn is_less_than(self, other: Self) -> bool {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left < right,
            _ => self.as_f64() < other.as_f64(),
        }
    }

    pub(crate) fn to_json(self) -> Value {
        let exact = match self {
            Self::Int(int) => serde_json::Number::from_i128(int),
            Self::Float(_) => None,
        };
        exact.map_or_else(|| self.as_f64().into(), Value::Number)
    }
}

impl Literal {
    pub fn to_json(self) -> Value {
        match self {
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => number.to_json(),
            Self::Text(text) => text.into(),
            Self::List(items) => items.iter().map(|item| item.to_json()).collect(),
            Self::Computed(compute) | Self::Serde(compute) => compute(),
        }
    }
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        // The macro has compiled the same pattern, so this does not fail.
        let regex = self.compiled.get_or_init(|| regex_lite::Regex::new(self.source).ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_ends_are_inside() {
        let bounds = Bounds::between(1, 3);
        let inside: Vec<_> = (0..5).filter(|count| bounds.contains_count(*count)).collect();
        assert_eq!(inside, [1, 2, 3]);
    }

    #[test]
    fn integers_that_a_float_cannot_tell_apart_are_compared_exactly() {
        let bounds = Bounds::between(0, 1 << 60);
        assert!(bounds.contains(Number::Int(1 << 60)));
        assert!(!bounds.contains(Number::Int((1 << 60) + 1)));
    }

    #[test]
    fn an_f32_constant_is_read_as_the_author_wrote_it() {
        let tenth = Number::new(0, f64::from(0.1_f32), size_of::<f32>());
        assert_eq!(tenth.to_json(), json!(0.1));
        assert_eq!(Number::new(2, 2.0, size_of::<f32>()).to_json(), json!(2));
    }
}
