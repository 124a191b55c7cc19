//! The names of the attributes that the macros read.

use std::fmt::{self, Display};

use syn::{Attribute, Meta};

use super::{Entry, parse_entries};

/// The name of an attribute, such as the `bounds` of `#[bounds(..)]`.
#[derive(Clone, Copy)]
pub(crate) struct AttributeName(&'static str);

pub(crate) const BOUNDS: AttributeName = AttributeName("bounds");
pub(crate) const CFG: AttributeName = AttributeName("cfg");
pub(crate) const DOC: AttributeName = AttributeName("doc");
pub(crate) const ERROR: AttributeName = AttributeName("error");
pub(crate) const FAILURE: AttributeName = AttributeName("failure");
pub(crate) const FAILURE_FIRST_TOOL: AttributeName = AttributeName("failure_first_tool");
pub(crate) const SCHEMARS: AttributeName = AttributeName("schemars");
pub(crate) const SERDE: AttributeName = AttributeName("serde");
pub(crate) const TOOL_FAILURE: AttributeName = AttributeName("tool_failure");
pub(crate) const TOOL_INPUT: AttributeName = AttributeName("tool_input");

impl AttributeName {
    pub(crate) fn matches(self, attribute: &Attribute) -> bool {
        attribute.path().is_ident(self.0)
    }

    /// As [`matches`](Self::matches), but the name may end a path, as a macro's can.
    pub(crate) fn matches_last_segment(self, attribute: &Attribute) -> bool {
        attribute.path().segments.last().is_some_and(|segment| segment.ident == self.0)
    }

    pub(crate) fn find_all(self, attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
        attributes.iter().filter(move |attribute| self.matches(attribute))
    }

    /// What is in the parentheses of every attribute of this name.
    pub(crate) fn entries(self, attributes: &[Attribute]) -> Vec<Entry> {
        let lists =
            self.find_all(attributes).filter_map(|attribute| attribute.meta.require_list().ok());
        lists.flat_map(|list| parse_entries(list.tokens.clone())).collect()
    }

    /// The first attribute of this name that has parentheses.
    pub(crate) fn find_list(self, attributes: &[Attribute]) -> Option<&Attribute> {
        self.find_all(attributes).find(|attribute| matches!(attribute.meta, Meta::List(_)))
    }
}

impl Display for AttributeName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

/// The `#[cfg]`s of an item, to be repeated on all code that is generated for it.
pub(crate) fn cfgs(attributes: &[Attribute]) -> Vec<Attribute> {
    CFG.find_all(attributes).cloned().collect()
}
