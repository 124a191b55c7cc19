//! Searches and rewrites token streams without parsing them.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;

pub(crate) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(crate) fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// Whether `predicate` holds for some token, however deep in brackets.
pub(crate) fn any(tokens: &impl ToTokens, predicate: impl Fn(&TokenTree) -> bool + Copy) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match &token {
        TokenTree::Group(group) => any(&group.stream(), predicate),
        _ => predicate(&token),
    })
}

/// A group with the delimiters and the span of `group`, and other tokens inside.
pub(crate) fn with_contents(group: &Group, contents: TokenStream) -> Group {
    let mut rebuilt = Group::new(group.delimiter(), contents);
    rebuilt.set_span(group.span());
    rebuilt
}

/// Gives `span` to each token that is not inside brackets.
pub(crate) fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let respanned = tokens.into_iter().map(|mut token| {
        token.set_span(span);
        token
    });
    respanned.collect()
}

/// Replaces every lifetime with `'_`, so that a type can be repeated outside its function.
pub(crate) fn elide_lifetimes(tokens: &impl ToTokens) -> TokenStream {
    let mut elided = TokenStream::new();
    let mut follows_apostrophe = false;
    for token in tokens.to_token_stream() {
        match &token {
            TokenTree::Ident(name) if follows_apostrophe => {
                Ident::new("_", name.span()).to_tokens(&mut elided);
            }
            TokenTree::Group(group) => {
                with_contents(group, elide_lifetimes(&group.stream())).to_tokens(&mut elided);
            }
            _ => token.to_tokens(&mut elided),
        }
        follows_apostrophe = is_punct(&token, '\'');
    }
    elided
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    #[test]
    fn a_search_looks_inside_brackets_and_not_inside_strings() {
        let is_dyn = |token: &TokenTree| is_word(token, "dyn");
        assert!(any(&quote!(Vec<(u8, [Box<dyn Read>; 2])>), is_dyn));
        assert!(!any(&quote!(dynamic("dyn")), is_dyn));
    }

    #[test]
    fn lifetimes_are_elided_at_any_depth() {
        let elided = elide_lifetimes(&quote!(Cow<'a, [(&'static str, a)]>));
        assert_eq!(elided.to_string(), quote!(Cow<'_, [(&'_ str, a)]>).to_string());
    }
}
