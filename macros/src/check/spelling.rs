//! What can be told about a type from how it is written.
//!
//! An alias can hide any of it, so no guarantee rests on it. It decides only how an argument is
//! passed, what an error underlines, and what a `help:` line suggests.

use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, PathSegment, Type};

use crate::syntax::tokens::{self, is_word};
use crate::syntax::ungroup_type;

/// The `T` of `Result<T, ..>`, or else the whole type.
pub(super) fn success_type(ty: &Type) -> &Type {
    first_argument_of("Result", ty).unwrap_or(ty)
}

/// The `E` of `Result<T, E>`, unless it is `Failure`.
pub(super) fn custom_error_type(ty: &Type) -> Option<&Type> {
    let error = *arguments_of("Result", ty).get(1)?;
    if is_named("Failure", error) { None } else { Some(error) }
}

/// Whether a return type is written as one of the list types, in a `Result` or not.
pub(super) fn looks_like_list(ty: &Type) -> bool {
    ["Vec", "Page", "Lazy"].iter().any(|name| is_named(name, success_type(ty)))
}

/// Whether a type could be rmcp's `Parameters`, under any name. The usual types of a parameter
/// cannot, which spares the compiler some checks.
pub(super) fn may_be_parameters(ty: &Type) -> bool {
    const USUAL: &[&str] = &[
        "Context", "Option", "PathBuf", "String", "Vec", "Window", "bool", "f32", "f64", "i32",
        "i64", "u8", "u16", "u32", "u64", "usize",
    ];
    last_segment(ty).is_some() && !USUAL.iter().any(|name| is_named(name, ty))
}

/// Whether a return type may be a `Result` whose error is not `Failure`.
pub(super) fn may_have_custom_error(ty: &Type) -> bool {
    match arguments_of("Result", ty).get(1) {
        Some(error) => !is_named("Failure", error),
        None => may_be_alias(ty),
    }
}

/// Whether a success type may be a `Json` of rmcp's `CallToolResult`.
pub(super) fn may_be_json_of_result(ty: &Type) -> bool {
    match first_argument_of("Json", ty) {
        Some(data) => is_named("CallToolResult", data),
        None => may_be_alias(ty),
    }
}

/// Whether a success type may be a `Vec` of rmcp's content blocks.
pub(super) fn may_be_content_list(ty: &Type) -> bool {
    match first_argument_of("Vec", ty) {
        Some(item) => is_named("ContentBlock", item) || is_named("Content", item),
        None => may_be_alias(ty),
    }
}

/// Whether a success type may be one that `plain` applies to.
pub(super) fn may_be_text_or_media(ty: &Type) -> bool {
    let is_reference = matches!(ungroup_type(ty), Type::Reference(_));
    is_reference || is_named("String", ty) || is_named("Text", ty) || may_have_media(ty)
}

/// Whether a success type may be a `Media`, or a text with one.
pub(super) fn may_have_media(ty: &Type) -> bool {
    let is_pair = matches!(ungroup_type(ty), Type::Tuple(tuple) if tuple.elems.len() == 2);
    is_pair || is_named("Media", ty) || may_be_alias(ty)
}

/// Whether a type has a name, other than those of the usual outputs.
pub(super) fn may_be_alias(ty: &Type) -> bool {
    const OUTPUTS: [&str; 8] = ["Vec", "Page", "Lazy", "String", "Text", "Json", "Batch", "Media"];
    last_segment(ty).is_some() && !OUTPUTS.iter().any(|name| is_named(name, ty))
}

/// Whether a type has an `impl Trait` or a `dyn Trait` in it.
pub(super) fn is_abstract(ty: &impl ToTokens) -> bool {
    tokens::any(ty, |token| is_word(token, "impl") || is_word(token, "dyn"))
}

/// The type with every reference replaced by a type that owns the data.
pub(super) fn owned_form(ty: &Type) -> Type {
    let mut ty = ungroup_type(ty).clone();
    match &mut ty {
        Type::Reference(reference) => return owner_of(&reference.elem),
        Type::Array(array) => *array.elem = owned_form(&array.elem),
        Type::Tuple(tuple) => {
            for element in &mut tuple.elems {
                *element = owned_form(element);
            }
        }
        Type::Path(path) => path.path.segments.iter_mut().for_each(make_arguments_owned),
        _ => {}
    }
    ty
}

/// The type that owns what a reference to `referent` borrows.
fn owner_of(referent: &Type) -> Type {
    match ungroup_type(referent) {
        Type::Slice(slice) => {
            let item = owned_form(&slice.elem);
            Type::Verbatim(quote!(Vec<#item>))
        }
        _ if is_named("str", referent) => Type::Verbatim(quote!(String)),
        _ if is_named("Path", referent) => Type::Verbatim(quote!(std::path::PathBuf)),
        _ => owned_form(referent),
    }
}

fn make_arguments_owned(segment: &mut PathSegment) {
    let PathArguments::AngleBracketed(arguments) = &mut segment.arguments else { return };
    for argument in &mut arguments.args {
        if let GenericArgument::Type(ty) = argument {
            *ty = owned_form(ty);
        }
    }
}

/// The `T` of a type that is written `name<T, ..>`.
pub(super) fn first_argument_of<'a>(name: &str, ty: &'a Type) -> Option<&'a Type> {
    arguments_of(name, ty).first().copied()
}

fn arguments_of<'a>(name: &str, ty: &'a Type) -> Vec<&'a Type> {
    if let Some(segment) = last_segment(ty)
        && segment.ident == name
        && let PathArguments::AngleBracketed(arguments) = &segment.arguments
    {
        let types = arguments.args.iter().filter_map(|argument| match argument {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        });
        return types.collect();
    }
    Vec::new()
}

fn is_named(name: &str, ty: &Type) -> bool {
    last_segment(ty).is_some_and(|segment| segment.ident == name)
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ungroup_type(ty) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::source_text;

    fn parse(ty: &str) -> Type {
        syn::parse_str(ty).unwrap()
    }

    #[test]
    fn a_result_is_taken_apart_whatever_its_path() {
        let result = parse("std::result::Result<Vec<u8>, io::Error>");
        assert_eq!(source_text(success_type(&result)), "Vec<u8>");
        assert_eq!(source_text(&custom_error_type(&result)), "io::Error");
        assert_eq!(source_text(success_type(&parse("Outcome<u8>"))), "Outcome<u8>");
    }

    #[test]
    fn failure_and_an_unwritten_error_are_no_custom_error_types() {
        assert!(custom_error_type(&parse("Result<u8, failure_first::Failure>")).is_none());
        assert!(custom_error_type(&parse("io::Result<u8>")).is_none());
    }

    #[test]
    fn only_the_outermost_success_type_makes_a_list() {
        assert!(looks_like_list(&parse("Page<u8>")));
        assert!(looks_like_list(&parse("Result<(Vec<u8>), E>")));
        assert!(!looks_like_list(&parse("Json<Vec<u8>>")));
    }

    #[test]
    fn the_owned_form_has_no_reference_left() {
        for (borrowed, owned) in [
            ("&'static str", "String"),
            ("&mut [&str]", "Vec<String>"),
            ("HashMap<&str, (&Path, [&u8; 2])>", "HashMap<String, (std::path::PathBuf, [u8; 2])>"),
        ] {
            assert_eq!(source_text(&owned_form(&parse(borrowed))), owned);
        }
    }
}
