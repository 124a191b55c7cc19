//! The constant description of a parameter: its shape, from the type, and its bounds, from the author.

use std::sync::OnceLock;

use serde_json::Value;

use super::{ToolInput, Trial};
use crate::contract::SchemaOf;

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub shape: Shape,
    pub bounds: Bounds,
    pub secret: bool,
    pub default: Option<Literal>,
    pub example: Option<Literal>,
    /// Decodes a default or an example, so that a server can refuse a bad one at start-up.
    pub trial: Option<fn(&mut Trial<'_, '_>)>,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Bool,
    Integer {
        min: i128,
        max: i128,
    },
    Float {
        max: f64,
    },
    Text,
    List {
        item: &'static Shape,
        unique: bool,
    },
    Map {
        key: &'static Shape,
        value: &'static Shape,
    },
    Optional(&'static Shape),
    Derived(Derived),
    /// A type that only serde and schemars know.
    Opaque {
        schema: SchemaOf,
        is_optional: fn() -> bool,
    },
    Context,
    Window,
    /// No tool can take the type. The checklist has said so.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Derived {
    pub(crate) layout: Layout,
    pub(crate) unit_names: &'static [&'static str],
    /// A function, as a type may hold itself.
    pub(crate) variants: fn() -> &'static [Variant],
    pub(crate) type_name: fn() -> &'static str,
}

#[derive(Clone, Copy)]
pub enum Layout {
    Struct,
    Newtype,
    Enum { tag: Option<&'static str>, has_data: bool },
}

pub struct Variant {
    pub name: &'static str,
    pub doc: &'static str,
    pub form: Form,
    pub fields: &'static [Field],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Unit,
    Newtype,
    Struct,
}

/// `min` and `max` are in the unit of the shape: value, characters, items or bytes.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Option<Number>,
    pub max: Option<Number>,
    pub pattern: Option<fn() -> &'static Pattern>,
    pub each: Option<&'static Bounds>,
    pub keys: Option<&'static Bounds>,
}

#[derive(Clone, Copy)]
pub enum Number {
    Int(i128),
    Float(f64),
}

#[derive(Clone, Copy)]
pub enum Literal {
    Bool(bool),
    Number(Number),
    Text(&'static str),
    List(&'static [Literal]),
    Computed(fn() -> Value),
}

pub struct Pattern {
    pub(crate) source: &'static str,
    compiled: OnceLock<Option<regex_lite::Regex>>,
}

impl Field {
    /// A parameter that the runtime adds, with no default.
    pub(crate) const fn new(
        name: &'static str,
        doc: &'static str,
        shape: Shape,
        bounds: Bounds,
    ) -> Self {
        Self { name, doc, shape, bounds, secret: false, default: None, example: None, trial: None }
    }

    pub(crate) fn is_required(&self) -> bool {
        self.default.is_none() && !self.shape.is_optional()
    }

    /// Visits these fields and all that their types hold, each type once.
    pub(crate) fn walk(fields: &[Field], visit: &mut impl FnMut(&Field)) {
        let (mut seen, mut pending) = (Vec::new(), Vec::new());
        let mut visit = |field: &Field, pending: &mut Vec<Shape>| {
            visit(field);
            pending.push(field.shape);
        };
        fields.iter().for_each(|field| visit(field, &mut pending));
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::List { item: inner, .. } | Shape::Optional(inner) => pending.push(*inner),
                Shape::Map { key, value } => pending.extend([*key, *value]),
                Shape::Derived(derived) if !seen.contains(&(derived.type_name)()) => {
                    seen.push((derived.type_name)());
                    let fields = (derived.variants)().iter().flat_map(|variant| variant.fields);
                    fields.for_each(|field| visit(field, &mut pending));
                }
                _ => {}
            }
        }
    }
}

impl Shape {
    pub const fn derived<T: ToolInput>(
        layout: Layout,
        unit_names: &'static [&'static str],
    ) -> Self {
        Self::Derived(Derived {
            layout,
            unit_names,
            variants: || T::VARIANTS,
            type_name: std::any::type_name::<T>,
        })
    }

    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        match self {
            Self::Unknown => other,
            known => known,
        }
    }

    /// Whether the runtime supplies the value, and the model never sees the parameter.
    pub const fn is_injected(&self) -> bool {
        matches!(self, Self::Context | Self::Window)
    }

    pub(crate) fn is_optional(&self) -> bool {
        match self {
            Self::Optional(_) => true,
            Self::Opaque { is_optional, .. } => is_optional(),
            _ => false,
        }
    }

    pub(crate) const fn without_option(&self) -> &Self {
        match self {
            Self::Optional(inner) => inner.without_option(),
            shape => shape,
        }
    }

    /// The shape and the bounds that count on the wire, where options and newtypes do not show.
    pub(crate) fn on_wire<'a>(&'a self, bounds: &'a Bounds) -> (&'a Self, &'a Bounds) {
        let (mut shape, mut bounds) = (self.without_option(), bounds);
        // A newtype can hold itself, behind an `Option<Box<_>>`.
        for _ in 0..32 {
            let Self::Derived(Derived { layout: Layout::Newtype, variants, .. }) = shape else {
                break;
            };
            let inner = &variants()[0].fields[0];
            (shape, bounds) = (inner.shape.without_option(), &inner.bounds);
        }
        (shape, bounds)
    }
}

impl Bounds {
    pub(crate) const NONE: Self =
        Self { min: None, max: None, pattern: None, each: None, keys: None };

    pub(crate) const fn between(min: i128, max: i128) -> Self {
        Self { min: Some(Number::Int(min)), max: Some(Number::Int(max)), ..Self::NONE }
    }

    pub(crate) const fn each(&self) -> &'static Self {
        match self.each {
            Some(each) => each,
            None => &Self::NONE,
        }
    }

    pub(crate) const fn keys(&self) -> &'static Self {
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

    #[inline]
    pub(crate) fn counts(&self) -> (usize, usize) {
        let count = |limit| match limit {
            Some(Number::Int(count)) => usize::try_from(count).ok(),
            _ => None,
        };
        (count(self.min).unwrap_or(0), count(self.max).unwrap_or(usize::MAX))
    }
}

impl Number {
    /// From both casts of a constant of any number type, and that type's size.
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

    pub(crate) const fn as_f64(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Float(float) => float,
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
    pub(crate) fn to_json(self) -> Value {
        match self {
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => number.to_json(),
            Self::Text(text) => text.into(),
            Self::List(items) => items.iter().map(|item| item.to_json()).collect(),
            Self::Computed(compute) => compute(),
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
