//! The constant description of a parameter. Its shape comes from its type, and its bounds from the author.

use serde_json::Value;

use super::{Bounds, Literal, SchemaOf};

/// A parameter of a tool, or a field of a type that a parameter holds.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub doc: &'static str,
    pub shape: Shape,
    /// Set if the members of the value stand in the field's place. It has the variants of the
    /// type, which constant evaluation cannot get from the shape.
    pub flattened: Option<&'static [Variant]>,
    pub bounds: Bounds,
    pub secret: bool,
    /// Whether the author's code converts the value or its items, as with `deserialize_with`.
    pub is_converted: bool,
    pub default: Option<Literal>,
    pub example: Option<Literal>,
    /// Set if there is a default or an example, so that a server can refuse a bad one at start-up.
    pub trial: Option<Trial>,
}

/// Decodes a value for a field, and gives the message of each fault that it finds.
pub type Trial = fn(&Field, Value) -> Vec<String>;

/// What a Rust type looks like as JSON.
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
        presence: fn() -> Presence,
    },
    /// A `Context`, or another value through which a body hears that it should stop.
    Context,
    Window,
    /// Any other value that the server supplies, such as an extension of the request.
    Supplied,
    /// No tool can take the type. The checklist has said so.
    Unknown,
}

/// What a type makes of a value that is left out, and of `null`.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Required,
    /// An `Option`, for which the two are the same.
    Optional,
    /// An `Option<Option<_>>`, which tells them apart.
    Nullable,
}

/// A type with `#[derive(ToolInput)]`. A struct counts as having one variant.
#[derive(Clone, Copy)]
pub struct Derived {
    pub layout: Layout,
    pub(crate) unit_names: &'static [&'static str],
    /// A function, as a type may hold itself.
    pub variants: fn() -> &'static [Variant],
    pub type_name: fn() -> &'static str,
}

#[derive(Clone, Copy)]
pub enum Layout {
    Struct,
    Newtype,
    Enum { tagging: Tagging, has_data: bool },
}

/// How a value of an enum names its variant. These are serde's four ways.
#[derive(Clone, Copy)]
pub enum Tagging {
    /// `"name"`, or `{"name": content}`.
    External,
    /// `{"tag": "name", ..fields}`.
    Internal { tag: &'static str },
    /// `{"tag": "name", "content": content}`.
    Adjacent { tag: &'static str, content: &'static str },
    /// The content alone.
    Untagged,
}

pub struct Variant {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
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

impl Field {
    /// A parameter that the runtime adds, with no default.
    pub(crate) const fn new(
        name: &'static str,
        doc: &'static str,
        shape: Shape,
        bounds: Bounds,
    ) -> Self {
        Self {
            name,
            aliases: &[],
            doc,
            shape,
            flattened: None,
            bounds,
            secret: false,
            is_converted: false,
            default: None,
            example: None,
            trial: None,
        }
    }

    pub fn is_required(&self) -> bool {
        self.default.is_none()
            && !self.shape.is_optional()
            && (self.flattened.is_none() || self.needs_a_member())
    }

    /// The default, if the model is told of it.
    pub(crate) fn shown_default(&self) -> Option<Value> {
        let default = self.default?;
        let json = default.to_json();
        let is_shown = match default {
            Literal::Serde(_) => self.shows_serde_default(&json),
            _ => !json.is_null(),
        };
        is_shown.then_some(json)
    }

    /// A default from `#[serde(default)]` is a Rust value, and need not be one that a model could
    /// send: a zero often stands for "not given", and a struct may be written unlike it is read.
    pub(crate) fn shows_serde_default(&self, json: &Value) -> bool {
        let is_plain = |value: &Value| !value.is_null() && !value.is_object();
        let is_plain = json.as_array().map_or(is_plain(json), |items| items.iter().all(is_plain));
        is_plain && !self.excludes_zero(json)
    }

    /// Whether `value` is the `0`, `""`, `[]` or `{}` of the field's type, and is out of bounds.
    pub(crate) fn excludes_zero(&self, value: &Value) -> bool {
        let (shape, bounds) = self.shape.on_wire(&self.bounds);
        let is_zero = match (shape, value) {
            (Shape::Integer { .. } | Shape::Float { .. }, _) => value.as_f64() == Some(0.0),
            (Shape::Text, Value::String(text)) => text.is_empty(),
            (Shape::List { .. }, Value::Array(items)) => items.is_empty(),
            (Shape::Map { .. }, Value::Object(entries)) => entries.is_empty(),
            _ => false,
        };
        let fails_pattern = || bounds.pattern.is_some_and(|pattern| !pattern().is_match(""));
        is_zero && (!bounds.contains_count(0) || (value.is_string() && fails_pattern()))
    }

    /// Visits these fields and all that their types hold, each type once.
    pub(crate) fn walk(fields: &[Field], visit: &mut impl FnMut(&Field)) {
        let mut seen = Vec::new();
        let mut pending = Vec::new();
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

impl Variant {
    /// The one field of a newtype.
    pub fn newtype_field(&self) -> Option<&'static Field> {
        self.fields.first().filter(|_| self.form == Form::Newtype)
    }
}

impl Shape {
    /// This shape or, if it is unknown, `other`.
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        match self {
            Self::Unknown => other,
            known => known,
        }
    }

    /// Whether the runtime supplies the value, and the model never sees the parameter.
    pub const fn is_injected(&self) -> bool {
        matches!(self, Self::Context | Self::Window | Self::Supplied)
    }

    pub(crate) fn presence(&self) -> Presence {
        match self {
            Self::Optional(inner) if inner.is_optional() => Presence::Nullable,
            Self::Optional(_) => Presence::Optional,
            Self::Opaque { presence, .. } => presence(),
            _ => Presence::Required,
        }
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.presence() != Presence::Required
    }

    /// The items of a list or the values of a map, without any `Option`. Else it is unknown.
    pub const fn item(&self) -> &Self {
        match self.without_option() {
            Self::List { item, .. } | Self::Map { value: item, .. } => item.without_option(),
            _ => &Self::Unknown,
        }
    }

    /// The keys of a map, without any `Option`. Else it is unknown.
    pub const fn key(&self) -> &Self {
        match self.without_option() {
            Self::Map { key, .. } => key.without_option(),
            _ => &Self::Unknown,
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
        let mut shape = self.without_option();
        let mut bounds = bounds;
        // A newtype can hold itself, behind an `Option<Box<_>>`.
        for _ in 0..32 {
            let Self::Derived(Derived { layout: Layout::Newtype, variants, .. }) = shape else {
                break;
            };
            let inner = &variants()[0].fields[0];
            shape = inner.shape.without_option();
            bounds = &inner.bounds;
        }
        (shape, bounds)
    }
}
