//! The errors of a `ToolInput` that its tokens show.

use syn::{Attribute, DeriveInput, Fields, Ident, LifetimeParam};

use crate::check::serde::SerdeAttributes;
use crate::checklist::Checklist;
use crate::syntax::attribute::BOUNDS;
use crate::syntax::{Located, Location, source_text};

pub(super) fn refuse_empty(item: &DeriveInput, checklist: &mut Checklist) {
    checklist.error(
        Location::of(&item.ident),
        "a `ToolInput` is a struct, or an enum with a variant\nhelp: remove `ToolInput`",
    );
}

pub(super) fn refuse_taken_alias(alias: &Located<String>, checklist: &mut Checklist) {
    let Located { value: name, location } = alias;
    checklist
        .error(*location, format!("the name {name:?} is taken\nhelp: remove `alias = {name:?}`"));
}

pub(super) fn refuse_lifetime(lifetime: &LifetimeParam, checklist: &mut Checklist) {
    let text = source_text(lifetime);
    checklist.error(
        Location::of(lifetime),
        format!(
            "a `ToolInput` must own its data\nhelp: remove `{text}`\nnote: use String for &str"
        ),
    );
}

/// Reports `#[bounds(..)]` on a type or a variant.
pub(super) fn refuse_bounds(attributes: &[Attribute], checklist: &mut Checklist) {
    for attribute in BOUNDS.find_all(attributes) {
        let text = source_text(attribute);
        checklist.error(
            Location::of(attribute),
            format!(
                "bounds belong on a field\n\
                 help: remove `{text}`\n\
                 note: those of a newtype go inside its parentheses"
            ),
        );
    }
}

pub(super) fn refuse_tuple(owner: &str, fields: &Fields, checklist: &mut Checklist) {
    let named: Vec<_> = fields
        .iter()
        .enumerate()
        .map(|(index, field)| format!("field_{index}: {}", source_text(&field.ty)))
        .collect();
    let named = named.join(", ");
    checklist.error(
        Location::of(fields),
        format!(
            "the fields of `{owner}` need names that a model can read\n\
             help: write `{{ {named} }}`"
        ),
    );
}

pub(super) fn refuse_taken_name(
    name: &str,
    ident: &Ident,
    serde: &SerdeAttributes,
    checklist: &mut Checklist,
) {
    let rename = format!("rename = {:?}", format!("{name}_2"));
    let help = if serde.rename.is_some() {
        format!("write `{rename}`")
    } else {
        format!("add `#[serde({rename})]` above it")
    };
    let location = serde.rename_location().unwrap_or_else(|| Location::of(ident));
    checklist.error(location, format!("the name {name:?} is taken\nhelp: {help}"));
}
