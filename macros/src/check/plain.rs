//! `plain`: text and media are sent as they are, with no JSON around them.
//!
//! It is never required. The help for a key that is required proposes it, and media without it
//! gets a warning. Only one of those speaks of it, so that pasting them all writes it once.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::key::Key;
use super::keys::Keys;
use super::return_type::ask;
use super::{RuntimePath, Scope, spelling};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::Location;
use crate::syntax::tokens::elide_lifetimes;

pub(super) const PLAIN: Key = Key::switch("plain");

/// What a tool says, or else its toolbox. `None` if neither has the key.
pub(super) fn plain(
    keys: &Keys,
    of_block: Option<bool>,
    checklist: &mut Checklist,
) -> Option<bool> {
    if let Some(entry) = keys.entry(PLAIN)
        && entry.as_bool().is_some()
    {
        let text = entry.text();
        let call = quote!(check_plain(&__CONTRACT, #text));
        checklist.assert_deferrable(Assertion::new(entry.location(), call));
    }
    keys.switch(PLAIN, checklist).or(of_block)
}

/// A tool that says nothing of `plain`, and whose return type may be text or media.
pub(super) struct Undecided {
    location: Location,
    /// A constant `bool` expression, as is the next.
    pub is_text_or_media: TokenStream,
    has_media: Option<TokenStream>,
}

impl Undecided {
    pub(super) fn of(return_type: &Type, scope: &Scope, runtime: &RuntimePath) -> Option<Self> {
        let success = spelling::success_type(return_type);
        if scope.is_generic(success) || !spelling::may_be_text_or_media(success) {
            return None;
        }
        let tokens = scope.replace_self(elide_lifetimes(success));
        Some(Self {
            location: Location::of(success),
            is_text_or_media: ask("IsTextOrMedia", &tokens, runtime),
            has_media: spelling::may_have_media(success).then(|| ask("HasMedia", &tokens, runtime)),
        })
    }

    pub(super) fn warn_of_media(self, checklist: &mut Checklist) {
        let Some(has_media) = self.has_media else { return };
        checklist.warn_if(
            self.location,
            has_media,
            "some clients drop an image that has JSON beside it, and the model is told that the reply is complete\n\
             help: add `plain` to the attribute\n\
             note: plain = false keeps the JSON, for a program that reads it",
        );
    }
}
