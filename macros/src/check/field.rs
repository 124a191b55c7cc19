//! A named value that a model sends: a parameter of a tool, or a field of a `ToolInput`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Expr, Type};

use super::bounds::{BOUNDS_KEYS, Bounds, BoundsReader, DEFAULT, EXAMPLE, SECRET};
use super::doc::Doc;
use super::keys::Keys;
use super::{RuntimePath, name};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::attribute::{BOUNDS, cfgs};
use crate::syntax::{Located, Location};

pub(crate) struct Field {
    /// The name of the generated constant that describes the field, which assertions refer to.
    pub constant: Ident,
    /// The name that the model sees.
    pub name: String,
    pub location: Location,
    pub ty: Type,
    pub doc: Doc,
    pub bounds: Bounds,
    pub default: Option<Located<Expr>>,
    pub example: Option<Located<Expr>>,
    pub secret: bool,
    pub cfgs: Vec<Attribute>,
    /// The field's errors and assertions. They are kept apart from its owner's, as they hold only
    /// under `cfgs`, and are deferred only if this field is generic.
    pub checklist: Checklist,
    is_doc_required: bool,
}

impl Field {
    /// Reads the attributes of a field. `index` tells it from the others of its tool or type.
    pub(super) fn new(
        index: usize,
        name: String,
        location: Location,
        ty: Type,
        attributes: &[Attribute],
        runtime: &RuntimePath,
    ) -> Self {
        let constant = format_ident!("__FIELD_{index}");
        let mut checklist = Checklist::default();
        let keys = Keys::from_attributes(attributes, BOUNDS, BOUNDS_KEYS, &mut checklist);
        let has_attribute = BOUNDS.find_list(attributes).is_some();
        let mut reader = BoundsReader { constant: &constant, runtime, checklist: &mut checklist };
        let bounds = reader.read(&keys, has_attribute, location);
        let default = reader.field_value(&keys, DEFAULT, &quote!(check_default));
        let example = reader.field_value(&keys, EXAMPLE, &quote!(check_example));
        Self {
            constant,
            name,
            location,
            ty,
            doc: Doc::from_attributes(attributes),
            bounds,
            default,
            example,
            secret: keys.has(SECRET),
            cfgs: cfgs(attributes),
            checklist,
            is_doc_required: false,
        }
    }

    /// Whether the type may be a `Context` or a `Window`, which the server supplies. One with an
    /// upper bound is not, or has an error for that bound.
    pub(super) fn may_be_injected(&self) -> bool {
        self.bounds.max.is_none()
    }

    /// Asserts something about the field as a whole. It is reported ahead of missing bounds.
    pub(super) fn assert(&mut self, call: TokenStream) {
        self.checklist.assert_deferrable_first(Assertion::new(self.location, call));
    }

    /// Checks that clients accept the name. `rename` locates the serde key that gave it, if any.
    pub(super) fn check_name(&mut self, rename: Option<Location>) {
        name::check_field_name(&self.name, self.location, rename, &mut self.checklist);
    }

    pub(super) fn require_doc(&mut self) {
        self.is_doc_required = true;
    }

    /// The assertion that the field has a doc comment, unless the tokens show that it does.
    ///
    /// A `Context` needs none, so the assertion is given the field's constant. A generic field has
    /// no constant, and is taken to need one.
    pub(crate) fn doc_assertion(&self, is_generic: bool) -> Option<Assertion> {
        if !self.is_doc_required || self.doc.has_visible_text() {
            return None;
        }
        let Self { constant, name, doc, .. } = self;
        let field = if is_generic {
            quote!(::core::option::Option::None)
        } else {
            quote!(::core::option::Option::Some(&#constant))
        };
        let call = quote!(check_field_doc(#name, #doc, #field));
        Some(Assertion::new(self.location, call).only_if(&self.cfgs))
    }
}
