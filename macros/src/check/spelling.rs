//! What the spelling of a type shows. An alias can hide any of it, so no guarantee rests on it:
//! only how an argument is passed, and the wording of help lines.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

/// The `T` of `Result<T, ..>`, or the whole type.
pub(super) fn success_type(ty: &Type) -> &Type {
    argument_of("Result", ty).unwrap_or(ty)
}

/// The `E` of `Result<T, E>`, unless it is `Failure`.
pub(super) fn own_error_type(ty: &Type) -> Option<&Type> {
    arguments_of("Result", ty).nth(1).filter(|error| !is_named("Failure", error))
}

pub(super) fn seems_list(ty: &Type) -> bool {
    ["Vec", "Page", "Lazy"].iter().any(|name| is_named(name, success_type(ty)))
}

pub(super) fn is_abstract(ty: &impl ToTokens) -> bool {
    mentions(ty, |token| is_word(token, "impl") || is_word(token, "dyn"))
}

/// The type with every reference replaced by what owns its data.
pub(super) fn owned_form(ty: &Type) -> Type {
    let mut ty = ungroup(ty).clone();
    match &mut ty {
        Type::Reference(to) => {
            return Type::Verbatim(match ungroup(&to.elem) {
                Type::Slice(slice) => {
                    let item = owned_form(&slice.elem);
                    quote!(Vec<#item>)
                }
                to if is_named("str", to) => quote!(String),
                to if is_named("Path", to) => quote!(std::path::PathBuf),
                to => return owned_form(to),
            });
        }
        Type::Array(array) => *array.elem = owned_form(&array.elem),
        Type::Tuple(tuple) => tuple.elems.iter_mut().for_each(|it| *it = owned_form(it)),
        Type::Path(path) => {
            for segment in &mut path.path.segments {
                let PathArguments::AngleBracketed(list) = &mut segment.arguments else { continue };
                for argument in &mut list.args {
                    if let GenericArgument::Type(it) = argument {
                        *it = owned_form(it);
                    }
                }
            }
        }
        _ => {}
    }
    ty
}

pub(super) fn argument_of<'a>(name: &str, ty: &'a Type) -> Option<&'a Type> {
    arguments_of(name, ty).next()
}

fn arguments_of<'a>(name: &str, ty: &'a Type) -> impl Iterator<Item = &'a Type> + use<'a> {
    let list = last_segment(name, ty).and_then(|last| match &last.arguments {
        PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    });
    list.into_iter().flatten().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

fn is_named(name: &str, ty: &Type) -> bool {
    last_segment(name, ty).is_some()
}

fn last_segment<'a>(name: &str, ty: &'a Type) -> Option<&'a syn::PathSegment> {
    let Type::Path(path) = ungroup(ty) else { return None };
    path.path.segments.last().filter(|last| last.ident == name)
}

pub(super) fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        ty => ty,
    }
}

pub(super) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(super) fn mentions(tokens: &impl ToTokens, found: impl Fn(&TokenTree) -> bool + Copy) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match &token {
        TokenTree::Group(group) => mentions(&group.stream(), found),
        token => found(token),
    })
}

/// The function's own lifetimes have no name where the type is repeated.
pub(super) fn elide_lifetimes(ty: &Type) -> Type {
    fn elide(tokens: TokenStream) -> TokenStream {
        let mut after_tick = false;
        let elided = tokens.into_iter().map(|token| {
            let is_lifetime = after_tick;
            after_tick = matches!(&token, TokenTree::Punct(it) if it.as_char() == '\'');
            match token {
                TokenTree::Ident(name) if is_lifetime => syn::Ident::new("_", name.span()).into(),
                TokenTree::Group(group) => {
                    let mut new = proc_macro2::Group::new(group.delimiter(), elide(group.stream()));
                    new.set_span(group.span());
                    new.into()
                }
                token => token,
            }
        });
        elided.collect()
    }
    Type::Verbatim(elide(ty.to_token_stream()))
}
