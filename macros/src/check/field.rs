//! What a parameter of a tool and a field of a `ToolInput` have in common.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Expr, Lit, Meta};

use super::bounds::{self, Bounds, Reader};
use super::keys::{Keys, find_list, literal};
use crate::checklist::{Checklist, Place, Question};
use crate::syntax::source_text;

pub(crate) struct Field {
    /// The name of the constant that holds the field, for questions to refer to.
    pub constant: Ident,
    /// The name that the model sees.
    pub name: String,
    pub place: Place,
    pub ty: syn::Type,
    pub doc: Doc,
    needs_doc: bool,
    pub bounds: Bounds,
    pub default: Option<Expr>,
    default_place: Option<Place>,
    pub example: Option<Expr>,
    pub secret: bool,
    /// The `#[cfg]`s of a parameter.
    pub conditions: Vec<Attribute>,
    pub questions: Vec<Question>,
    /// Mistakes that hold only where `conditions` do.
    pub list: Checklist,
}

impl Field {
    pub(super) fn new(
        index: usize,
        name: String,
        ty: syn::Type,
        attributes: &[Attribute],
        place: Place,
    ) -> Self {
        let constant = format_ident!("__FIELD_{index}");
        let (mut list, mut questions) = (Checklist::default(), Vec::new());
        let keys = Keys::of_attributes(attributes, "bounds", bounds::KEYS, &mut list);
        let attribute = find_list(attributes, "bounds").map(Place::of);
        let mut reader = Reader { constant: &constant, questions: &mut questions, list: &mut list };
        let bounds = reader.level(&keys, "", attribute.unwrap_or(place), attribute.is_some());
        questions[0].after(Question::new(place, "decodable", quote!(&#constant)));
        let [default, example] = ["default", "example"].map(|key| {
            let (expr, place) = keys.expr(key)?;
            let text = source_text(expr);
            questions.push(Question::new(place, key, quote!(&#constant, #text)));
            Some((expr.clone(), place))
        });
        Self {
            constant,
            name,
            place,
            ty,
            doc: Doc::of(attributes),
            needs_doc: false,
            bounds,
            default_place: default.as_ref().map(|(_, place)| *place),
            default: default.map(|(expr, _)| expr),
            example: example.map(|(expr, _)| expr),
            secret: keys.has("secret"),
            conditions: conditions(attributes),
            questions,
            list,
        }
    }

    /// Asks a question about the field, ahead of those about its bounds.
    pub(super) fn ask(&mut self, function: &'static str, more: TokenStream) {
        let constant = &self.constant;
        let question = Question::new(self.place, function, quote!(&#constant, #more));
        self.questions.insert(0, question);
    }

    /// A `Context` needs no doc comment, so the question takes the field's shape where it can.
    pub(crate) fn doc_question(&self, is_generic: bool) -> Option<Question> {
        let Self { constant, name, doc, .. } = self;
        let field = match is_generic {
            true => quote!(::core::option::Option::None),
            false => quote!(::core::option::Option::Some(&#constant)),
        };
        let question = || Question::new(self.place, "field_doc", quote!(#name, #doc, #field));
        self.needs_doc.then(question)
    }

    pub(super) fn take_default_if(&mut self, condition: bool) -> Option<(Expr, Place)> {
        self.default.take_if(|_| condition).zip(self.default_place)
    }

    pub(super) fn require_doc(&mut self) {
        self.needs_doc = !self.doc.has_text();
    }

    /// `renamed` is the place of serde's `rename`, if that gave the name.
    pub(super) fn check_name(&mut self, renamed: Option<Place>) {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if (1..=64).contains(&self.name.len()) && self.name.chars().all(allowed) {
            return;
        }
        let (name, usable) = (&self.name, super::tool::usable_name(&self.name));
        let instead = if renamed.is_some() { format!("rename = {usable:?}") } else { usable };
        self.list.mistake(
            renamed.unwrap_or(self.place),
            format!(
                "clients refuse the parameter name {name:?}\n\
                 help: write `{instead}`\n\
                 note: a name is 1 to 64 ASCII letters, digits, _, . or -"
            ),
        );
    }
}

/// The lines of a doc comment. One may be a macro call, such as `include_str!(..)`.
pub(crate) struct Doc(Vec<Expr>);

impl Doc {
    pub(super) fn of(attributes: &[Attribute]) -> Self {
        let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.clone()),
            _ => None,
        });
        Self(lines.collect())
    }

    /// Whether the tokens alone show that the comment says something.
    pub(super) fn has_text(&self) -> bool {
        self.0.iter().any(|line| match literal(line) {
            Some(Lit::Str(text)) => !text.value().trim().is_empty(),
            _ => false,
        })
    }
}

impl ToTokens for Doc {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match &self.0[..] {
            [line] => quote!(#line),
            lines => quote!(::core::concat!(#(#lines, "\n"),*)),
        });
    }
}

pub(super) fn conditions(attributes: &[Attribute]) -> Vec<Attribute> {
    let conditions = attributes.iter().filter(|it| it.path().is_ident("cfg"));
    conditions.cloned().collect()
}
