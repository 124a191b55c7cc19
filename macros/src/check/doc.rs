//! Doc comments, which become the descriptions that a model reads.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Meta};

use super::schemars::SchemarsAttributes;
use crate::syntax::as_string;
use crate::syntax::attribute::DOC;

/// A doc comment. As tokens, it is a constant `&str` expression.
pub(crate) struct Doc {
    /// Each is a string literal, or a macro call such as `include_str!(..)`.
    lines: Vec<Expr>,
}

impl Doc {
    pub(super) fn from_attributes(attributes: &[Attribute]) -> Self {
        let lines = DOC.find_all(attributes).filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(line) => Some(line.value.clone()),
            _ => None,
        });
        Self { lines: lines.collect() }
    }

    /// The doc comment of a field, a type or a variant, unless schemars would show a `description`
    /// in its place. Beside a comment only a literal does so, as another may be no constant.
    pub(super) fn of_item(attributes: &[Attribute]) -> Self {
        let comment = Self::from_attributes(attributes);
        match SchemarsAttributes::read(attributes).description {
            Some(text) if comment.lines.is_empty() => Self { lines: vec![text] },
            Some(text) if as_string(&text).is_some_and(|text| !text.value().trim().is_empty()) => {
                Self { lines: vec![text] }
            }
            _ => comment,
        }
    }

    /// Whether the tokens alone show that the comment is not blank. Of a macro call they do not.
    pub(super) fn has_visible_text(&self) -> bool {
        self.lines.iter().filter_map(as_string).any(|line| !line.value().trim().is_empty())
    }
}

impl ToTokens for Doc {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self.lines.as_slice() {
            [line] => line.to_tokens(tokens),
            lines => tokens.extend(quote!(::core::concat!(#(#lines, "\n"),*))),
        }
    }
}
