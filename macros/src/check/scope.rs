//! What `Self` and the generic parameters mean where a declaration stands.
//!
//! Generated code puts what it can in `const` items, and those can name neither. So `Self` is
//! replaced by its type, and what still needs a generic parameter goes in an inline `const`, which
//! rustc evaluates only in `cargo build`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::RuntimePath;
use super::inherited::Inherited;
use super::parameter::SharedKeys;
use crate::syntax::tokens::{self, is_punct, is_word};

/// The impl block or the type around a declaration. The default is that of a free function.
#[derive(Default)]
pub(crate) struct Scope {
    /// What `#[toolbox(crate = ..)]` gives to the tools in its block.
    pub runtime: Option<RuntimePath>,
    /// Those of its keys that apply to parameters.
    pub(super) parameter_keys: SharedKeys,
    /// The other keys that it gives them.
    pub(super) inherited: Inherited,
    /// What to write for `Self`. `None` if there is no such type, or if it is generic.
    self_type: Option<TokenStream>,
    generic_parameters: Vec<Ident>,
}

impl Scope {
    pub(super) fn new(self_type: &impl ToTokens, generics: &syn::Generics) -> Self {
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let consts = generics.const_params().map(|parameter| &parameter.ident);
        let lifetimes = generics.lifetimes().map(|parameter| &parameter.lifetime.ident);
        let generic_parameters: Vec<_> = types.chain(consts).chain(lifetimes).cloned().collect();
        Self {
            runtime: None,
            parameter_keys: SharedKeys::default(),
            inherited: Inherited::default(),
            self_type: generic_parameters.is_empty().then(|| self_type.to_token_stream()),
            generic_parameters,
        }
    }

    /// Whether the code names a generic parameter, or a `Self` that has one.
    pub(crate) fn is_generic(&self, code: &impl ToTokens) -> bool {
        if self.generic_parameters.is_empty() {
            return false;
        }
        tokens::any(code, |token| match token {
            TokenTree::Ident(word) => word == "Self" || self.generic_parameters.contains(word),
            _ => false,
        })
    }

    /// Writes out the type in place of each `Self`, unless the type is generic.
    pub(crate) fn replace_self(&self, code: TokenStream) -> TokenStream {
        let Some(self_type) = &self.self_type else {
            return code;
        };
        let mut replaced = TokenStream::new();
        let mut code = code.into_iter().peekable();
        while let Some(token) = code.next() {
            if let TokenTree::Group(group) = &token {
                let contents = self.replace_self(group.stream());
                tokens::with_contents(group, contents).to_tokens(&mut replaced);
            } else if !is_word(&token, "Self") {
                token.to_tokens(&mut replaced);
            } else if code.peek().is_some_and(|next| is_punct(next, ':')) {
                // `Store<u8>::MAX` is no expression, but `<Store<u8>>::MAX` is.
                replaced.extend(quote!(<#self_type>));
            } else {
                self_type.to_tokens(&mut replaced);
            }
        }
        replaced
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;
    use crate::syntax::source_text;

    #[test]
    fn self_is_replaced_in_types_and_in_paths() {
        let scope = Scope::new(&quote!(Store<u8>), &syn::Generics::default());
        let replaced = scope.replace_self(quote!([Box<Self>; Self::MAX]));
        assert_eq!(source_text(&replaced), "[Box<Store<u8>>; <Store<u8>>::MAX]");
        assert!(!scope.is_generic(&quote!(Self::MAX)));
    }

    #[test]
    fn in_a_generic_block_self_stays_and_counts_as_generic() {
        let scope = Scope::new(&quote!(Store<T, N>), &parse_quote!(<T, const N: usize>));
        assert_eq!(source_text(&scope.replace_self(quote!(Self::MAX))), "Self::MAX");
        assert!(scope.is_generic(&quote!(Self::MAX)));
        assert!(scope.is_generic(&quote!([u8; N])));
        assert!(!scope.is_generic(&quote!(Vec<Text>)));
    }
}
