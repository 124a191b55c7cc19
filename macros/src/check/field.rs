//! A named value that a model sends: a parameter of a tool, or a field of a `ToolInput`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Expr, Type};

use super::bounds::{BOUNDS_KEYS, Bounds, BoundsReader, DEFAULT, EXAMPLE, SECRET};
use super::doc::Doc;
use super::keys::Keys;
use super::schemars::{SchemarsAttributes, Sides};
use super::serde::{SerdeAttributes, SerdeDefault};
use super::{RuntimePath, Scope, name};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::attribute::{BOUNDS, cfgs};
use crate::syntax::tokens::{self, is_word};
use crate::syntax::{Located, Location};

pub(crate) struct Field {
    /// The name of the generated constant that describes the field, which assertions refer to.
    pub constant: Ident,
    /// The name that the model sees.
    pub name: String,
    pub aliases: Vec<String>,
    pub location: Location,
    pub ty: Type,
    pub flattening: Flattening,
    pub doc: Doc,
    pub bounds: Bounds,
    /// The lengths for any text in it that has none of its own.
    pub text: Option<Sides>,
    pub default: Option<Located<Expr>>,
    /// An expression of the field's type, from `#[serde(default)]`. It yields to `default`.
    pub serde_default: Option<TokenStream>,
    pub example: Option<Located<Expr>>,
    pub secret: bool,
    /// The function of serde's `deserialize_with`.
    pub read_with: Option<TokenStream>,
    /// The type of schemars' `with`, as which the value is sent.
    pub sent_as: Option<Type>,
    pub cfgs: Vec<Attribute>,
    /// The field's errors and assertions. They are kept apart from its owner's, as they hold only
    /// under `cfgs`, and are deferred only if this field is generic.
    pub checklist: Checklist,
    is_doc_required: bool,
}

/// Whether the members of a field's value stand in its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flattening {
    No,
    Yes,
    /// If the compiler finds that its type is rmcp's `Parameters`.
    IfParameters,
    /// No, though it may be `Parameters`: it has `max_bytes`. Giving it a name says that this is meant.
    NestedParameters {
        is_meant: bool,
    },
    /// It is all that a variant holds, so its members are the variant's, if it has any.
    IntoVariant,
}

/// A field as its author wrote it.
pub(super) struct WrittenField<'a> {
    /// Tells it from the others of its tool or type.
    pub index: usize,
    pub name: String,
    pub location: Location,
    pub ty: Type,
    pub attributes: &'a [Attribute],
    pub serde: &'a SerdeAttributes,
    pub flattening: Flattening,
}

impl Field {
    pub(super) fn new(
        written: WrittenField<'_>,
        text: Option<&Sides>,
        runtime: &RuntimePath,
    ) -> Self {
        let WrittenField { index, name, location, ty, attributes, serde, flattening } = written;
        let constant = format_ident!("__FIELD_{index}");
        let mut checklist = Checklist::default();
        let keys = Keys::from_attributes(attributes, BOUNDS, BOUNDS_KEYS, &mut checklist);
        let schemars = SchemarsAttributes::read(attributes);
        let mut reader = BoundsReader { constant: &constant, runtime, checklist: &mut checklist };
        let has_attribute = BOUNDS.find_list(attributes).is_some();
        let is_variant = flattening == Flattening::IntoVariant;
        let is_decodable =
            Assertion::new(location, quote!(check_decodable(&#constant, #is_variant)));
        reader.assert_complete(&keys, has_attribute, location, is_decodable);
        let bounds = reader.level(&keys, &schemars.constraints, &[]);
        let default = reader.field_value(&keys, DEFAULT, &quote!(check_default));
        let example = reader.field_value(&keys, EXAMPLE, &quote!(check_example));
        // serde, too, gives a flattened field no default.
        let serde_default = serde.default.as_ref().filter(|_| default.is_none() && !serde.flatten);
        Self {
            constant,
            name,
            aliases: serde.aliases.iter().map(|alias| alias.value.clone()).collect(),
            location,
            ty,
            flattening,
            doc: Doc::of_item(attributes),
            bounds,
            text: text.cloned(),
            default,
            serde_default: serde_default.map(SerdeDefault::call),
            example,
            secret: keys.has(SECRET),
            read_with: serde.read_with.clone(),
            sent_as: schemars.with,
            cfgs: cfgs(attributes),
            checklist,
            is_doc_required: false,
        }
    }

    /// Whether the type may be one that the server supplies, such as a `Context`. One with an upper
    /// bound is not, or has an error for that bound.
    pub(super) fn may_be_injected(&self) -> bool {
        self.bounds.max.is_none()
    }

    /// Whether the tokens do not show every key that the model may send for it.
    pub(super) fn has_other_keys(&self) -> bool {
        matches!(self.flattening, Flattening::Yes | Flattening::IfParameters)
            || !self.aliases.is_empty()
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
        self.is_doc_required = self.flattening != Flattening::Yes;
    }

    /// The type that a default or an example is of.
    pub(crate) fn sent_type(&self) -> &Type {
        self.sent_as.as_ref().filter(|_| self.read_with.is_some()).unwrap_or(&self.ty)
    }

    /// Warns of `Parameters` with `max_bytes`. The type must not be generic.
    pub(crate) fn warn_of_nesting(
        &self,
        scope: &Scope,
        runtime: &RuntimePath,
        checklist: &mut Checklist,
    ) {
        let Self { name, ty, .. } = self;
        if self.flattening == (Flattening::NestedParameters { is_meant: false })
            && let Some(Located { value: text, location }) = &self.bounds.max_bytes
        {
            checklist.warn_if(
                *location,
                scope.replace_self(
                    quote!(<#runtime::InputProbe<#runtime::Native, #ty>>::IS_PARAMETERS),
                ),
                format!(
                    "with `max_bytes`, every argument nests under \"{name}\", unlike with rmcp\n\
                     help: remove `{text}`, and derive ToolInput for the type inside\n\
                     note: to keep them nested, add #[serde(rename = \"{name}\")]"
                ),
            );
        }
    }

    /// The assertion that the field has a doc comment, unless the tokens show that it does.
    ///
    /// A `Context` needs none, so the assertion is given the field's constant. A generic field has
    /// no constant, and is taken to need one unless it is written as `Parameters`.
    pub(crate) fn doc_assertion(&self, is_generic: bool) -> Option<Assertion> {
        let Self { constant, name, doc, ty, .. } = self;
        let is_exempt = is_generic && tokens::any(ty, |token| is_word(token, "Parameters"));
        if !self.is_doc_required || doc.has_visible_text() || is_exempt {
            return None;
        }
        let field = if is_generic {
            quote!(::core::option::Option::None)
        } else {
            quote!(::core::option::Option::Some(&#constant))
        };
        let call = quote!(check_field_doc(#name, #doc, #field));
        Some(Assertion::new(self.location, call).only_if(&self.cfgs))
    }
}
