//! `description`, `meta` and `icons`: what goes into the tool list as it is, as with rmcp's `#[tool]`.

use syn::Expr;

use super::key::Key;
use super::keys::Keys;
use super::text::filled_text;
use crate::checklist::Checklist;

pub(super) const DESCRIPTION: Key = Key::string("description", "What it does, and when to use it.");
pub(super) const META: Key = Key::any("meta", "rmcp::model::MetaObject::new()");
pub(super) const ICONS: Key = Key::any("icons", "Vec::new()");

pub(crate) struct Listing {
    /// A constant `&str`, which is shown in place of the doc comment.
    pub description: Option<Expr>,
    /// Any expression of rmcp's type `MetaObject`.
    pub meta: Option<Expr>,
    /// Any expression of the type `Vec<Icon>`.
    pub icons: Option<Expr>,
}

pub(super) fn listing(keys: &Keys, checklist: &mut Checklist) -> Listing {
    Listing {
        description: filled_text(keys, DESCRIPTION, checklist),
        meta: keys.expr(META).map(|meta| meta.value.clone()),
        icons: keys.expr(ICONS).map(|icons| icons.value.clone()),
    }
}
