//! The path of a value in the contract's own words, for counting by.
//!
//! A path such as `items[3].labels.team` holds what a caller chose. Its declared path,
//! `items[].labels.*`, is built from declared names alone, so a tool has a fixed set of them.

use std::slice;

use crate::contract::{ANY_KEY, Derived, Field, Layout, Shape, Tagging, Variant};

/// Stands for any item of a list.
const ANY_ITEM: &str = "[]";

/// The most steps in a declared path.
const MAX_STEPS: usize = 12;

/// How many newtypes and flattened fields one step may lead through. They can hold themselves.
const MAX_UNNAMED: usize = 8;

/// The first step of a path.
struct Step<'a> {
    name: &'static str,
    rest: &'a str,
    leads_to: Place,
}

enum Place {
    Value(Shape),
    /// The content of one of these.
    Variants(&'static [Variant]),
    /// A tag, which has no parts, or a secret, whose parts are not told.
    End,
}

/// As much of `path` as `parameters` declare. It is empty if they do not declare its first step.
///
/// Inside a type that holds itself, the path is that of the outermost value of the type.
pub(crate) fn declared_path(parameters: &[Field], path: &str) -> String {
    let mut names = Vec::new();
    // Each type that the path is inside, and how many names lead to it.
    let mut types: Vec<(&str, usize)> = Vec::new();
    let mut next = in_fields(parameters, path, MAX_UNNAMED);
    while let Some(Step { name, rest, leads_to }) = next
        && names.len() < MAX_STEPS
    {
        names.push(name);
        if let Place::Value(shape) = &leads_to
            && let Shape::Derived(derived) = shape.without_option()
        {
            let type_name = (derived.type_name)();
            match types.iter().position(|(outer, _)| *outer == type_name) {
                Some(index) => {
                    names.truncate(types[index].1);
                    types.truncate(index + 1);
                }
                None => types.push((type_name, names.len())),
            }
        }
        let rest = rest.strip_prefix('.').unwrap_or(rest);
        next = match leads_to {
            Place::Value(shape) => in_shape(&shape, rest, MAX_UNNAMED),
            Place::Variants(variants) => in_variants(variants, rest, MAX_UNNAMED),
            Place::End => None,
        };
    }
    join(&names)
}

fn join(names: &[&str]) -> String {
    let mut path = String::new();
    for name in names {
        if !path.is_empty() && *name != ANY_ITEM {
            path.push('.');
        }
        path.push_str(name);
    }
    path
}

/// The step `name`, if `path` starts with it.
fn named<'a>(name: &'static str, path: &'a str, leads_to: Place) -> Option<Step<'a>> {
    let rest = path.strip_prefix(name)?;
    (rest.is_empty() || rest.starts_with(['.', '['])).then_some(Step { name, rest, leads_to })
}

fn in_fields<'a>(fields: &[Field], path: &'a str, unnamed: usize) -> Option<Step<'a>> {
    let is_named = |field: &&Field| {
        field.members().any(|member| named(member.name, path, Place::End).is_some())
    };
    let takes_any_key = |field: &&Field| field.has_member(ANY_KEY);
    let field = fields.iter().find(is_named).or_else(|| fields.iter().find(takes_any_key))?;
    if field.flattened.is_some() {
        return through(field, path, unnamed);
    }
    named(field.name, path, if field.secret { Place::End } else { Place::Value(field.shape) })
}

/// For a field that adds no step of its own.
fn through<'a>(field: &Field, path: &'a str, unnamed: usize) -> Option<Step<'a>> {
    if field.secret {
        return None;
    }
    in_shape(&field.shape, path, unnamed.checked_sub(1)?)
}

fn in_shape<'a>(shape: &Shape, path: &'a str, unnamed: usize) -> Option<Step<'a>> {
    match shape.without_option() {
        Shape::List { item, .. } => {
            let (_, rest) = path.strip_prefix('[')?.split_once(']')?;
            Some(Step { name: ANY_ITEM, rest, leads_to: Place::Value(**item) })
        }
        Shape::Map { value, .. } if !path.is_empty() => {
            let rest = &path[path.find(['.', '[']).unwrap_or(path.len())..];
            Some(Step { name: ANY_KEY, rest, leads_to: Place::Value(**value) })
        }
        Shape::Derived(derived) => in_derived(derived, path, unnamed),
        _ => None,
    }
}

fn in_derived<'a>(derived: &Derived, path: &'a str, unnamed: usize) -> Option<Step<'a>> {
    let variants = (derived.variants)();
    let Layout::Enum { tagging, .. } = derived.layout else {
        return in_variants(variants, path, unnamed);
    };
    match tagging {
        Tagging::External => variants.iter().find_map(|variant| {
            named(variant.name, path, Place::Variants(slice::from_ref(variant)))
        }),
        Tagging::Internal { tag } => {
            named(tag, path, Place::End).or_else(|| in_variants(variants, path, unnamed))
        }
        Tagging::Adjacent { tag, content } => {
            named(tag, path, Place::End).or_else(|| named(content, path, Place::Variants(variants)))
        }
        Tagging::Untagged => in_variants(variants, path, unnamed),
    }
}

fn in_variants<'a>(variants: &[Variant], path: &'a str, unnamed: usize) -> Option<Step<'a>> {
    variants.iter().find_map(|variant| match variant.newtype_field() {
        Some(field) => through(field, path, unnamed),
        None => in_fields(variant.fields, path, unnamed),
    })
}
