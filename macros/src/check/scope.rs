//! What `Self` and the generic parameters mean where a declaration stands.
//!
//! A `const _` can name neither. `Self` is replaced by its type, and a check that still needs a
//! generic parameter waits in an inline `const`, which rustc evaluates when it builds.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;

#[derive(Default)]
pub(crate) struct Scope {
    /// The runtime's hidden module, if a `#[toolbox(crate = ..)]` has moved it.
    pub private: Option<TokenStream>,
    self_type: Option<TokenStream>,
    generics: Vec<Ident>,
}

impl Scope {
    pub(super) fn new(self_type: &impl ToTokens, generics: &syn::Generics) -> Self {
        let types = generics.type_params().map(|param| param.ident.clone());
        let consts = generics.const_params().map(|param| param.ident.clone());
        let lifetimes = generics.lifetimes().map(|param| param.lifetime.ident.clone());
        let generics: Vec<_> = types.chain(consts).chain(lifetimes).collect();
        Self {
            private: None,
            self_type: generics.is_empty().then(|| self_type.to_token_stream()),
            generics,
        }
    }

    pub(crate) fn is_generic(&self, tokens: &impl ToTokens) -> bool {
        !self.generics.is_empty()
            && tokens.to_token_stream().into_iter().any(|token| match token {
                TokenTree::Ident(word) => word == "Self" || self.generics.contains(&word),
                TokenTree::Group(group) => self.is_generic(&group.stream()),
                _ => false,
            })
    }

    pub(crate) fn without_self(&self, tokens: TokenStream) -> TokenStream {
        let Some(self_type) = &self.self_type else {
            return tokens;
        };
        let mut tokens = tokens.into_iter().peekable();
        let mut replaced = TokenStream::new();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Ident(word) if word == "Self" => match tokens.peek() {
                    Some(TokenTree::Punct(next)) if next.as_char() == ':' => {
                        replaced.extend(quote::quote!(<#self_type>));
                    }
                    _ => self_type.to_tokens(&mut replaced),
                },
                TokenTree::Group(group) => {
                    let mut new = Group::new(group.delimiter(), self.without_self(group.stream()));
                    new.set_span(group.span());
                    new.to_tokens(&mut replaced);
                }
                token => token.to_tokens(&mut replaced),
            }
        }
        replaced
    }
}
