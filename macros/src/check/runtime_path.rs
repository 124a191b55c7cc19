//! `crate = path`: how generated code reaches the runtime crate.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Expr, Path};

use super::key::Key;
use super::keys::Keys;
use crate::checklist::Checklist;
use crate::syntax::{as_string, ungroup_expr};

pub(super) const CRATE: Key = Key::name("crate", "::failure_first");

/// The path of the runtime's `__private` module, which holds all that generated code names.
#[derive(Clone)]
pub(crate) struct RuntimePath(TokenStream);

impl RuntimePath {
    /// The path that the `crate` key gives, if it is there.
    pub(super) fn from_keys(keys: &Keys, checklist: &mut Checklist) -> Option<Self> {
        let path = keys.value(CRATE, as_module_path, checklist)?.value;
        Some(Self(quote!(#path::__private)))
    }
}

impl Default for RuntimePath {
    fn default() -> Self {
        Self(quote!(::failure_first::__private))
    }
}

impl ToTokens for RuntimePath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

/// The path of a module, with quotes around it or without.
fn as_module_path(expr: &Expr) -> Option<Path> {
    let path = match ungroup_expr(expr) {
        Expr::Path(path) => Path::parse_mod_style.parse2(path.to_token_stream()).ok()?,
        _ => as_string(expr)?.parse_with(Path::parse_mod_style).ok()?,
    };
    let names_a_type = path.segments.iter().any(|segment| segment.ident == "Self");
    if names_a_type { None } else { Some(path) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::source_text;

    fn runtime_path(value: &TokenStream, checklist: &mut Checklist) -> Option<String> {
        let keys = Keys::parse(quote!(crate = #value), &[CRATE], checklist);
        RuntimePath::from_keys(&keys, checklist).map(|path| source_text(&path))
    }

    #[test]
    fn a_path_may_be_quoted_or_relative() {
        let checklist = &mut Checklist::default();
        assert_eq!(runtime_path(&quote!(::ff), checklist).unwrap(), "::ff::__private");
        assert_eq!(runtime_path(&quote!("a::b"), checklist).unwrap(), "a::b::__private");
        assert_eq!(runtime_path(&quote!(crate), checklist).unwrap(), "crate::__private");
    }

    #[test]
    fn a_path_that_names_no_module_is_refused() {
        for path in [quote!("Self"), quote!(Self::a), quote!(<T>::a), quote!(a::<T>), quote!("a b")]
        {
            let mut checklist = Checklist::default();
            assert_eq!(runtime_path(&path, &mut checklist), None);
            assert_eq!(checklist.help_lines(), ["write `crate = ::failure_first`"], "{path}");
        }
    }
}
