//! The constant description of a parameter. Its shape comes from its type, and its bounds from the author.

use serde_json::Value;

use super::{Bounds, Literal, SchemaOf};

/// A parameter of a tool, or a field of a type that a parameter holds.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub shape: Shape,
    pub bounds: Bounds,
    pub secret: bool,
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
        is_optional: fn() -> bool,
    },
    Context,
    Window,
    /// No tool can take the type. The checklist has said so.
    Unknown,
}

/// A type with `#[derive(ToolInput)]`. A struct counts as having one variant.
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
