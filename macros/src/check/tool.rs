//! Checks a function that has `#[failure_first_tool(..)]`.
//!
//! Assertions about a tool name its contract as `__CONTRACT`, which `emit::tool` defines.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Lit, PatType, ReturnType};

use super::doc::Doc;
use super::effect::{EFFECT, Effect, effect};
use super::key::Key;
use super::keys::Keys;
use super::limits::{BREAKER, Limits, MAX_RUNNING, RATE, limits};
use super::name::{NAME, tool_name};
use super::parameter::RENAME_ALL;
use super::return_type::assert_returnable;
use super::runtime_path::CRATE;
use super::signature::{Signature, signature};
use super::text_lengths::TEXT;
use super::timeout::{TIMEOUT, Timeout, timeout};
use super::truncate::{TRUNCATE, Truncate, truncate};
use super::{Field, RuntimePath, Scope, spelling};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Function, Location, as_literal, source_text};

const TITLE: Key = Key::string("title", "My tool");
const RETURNS: Key = Key::string("returns", "What the reply holds.");
const NEXT: Key = Key::string("next", "What to call afterwards.");
const STRICT: Key = Key::flag("strict");
const TOOL_KEYS: &[Key] = &[
    EFFECT,
    TIMEOUT,
    TRUNCATE,
    NAME,
    TITLE,
    RETURNS,
    NEXT,
    STRICT,
    RENAME_ALL,
    TEXT,
    MAX_RUNNING,
    RATE,
    BREAKER,
    CRATE,
];

/// The parameters that the runtime adds to a tool that pages.
const PAGING_PARAMETERS: [&str; 3] = ["limit", "offset", "cursor"];

/// All that a tool declares, with a placeholder for whatever is missing or wrong.
pub(crate) struct Tool {
    pub runtime: RuntimePath,
    pub name: String,
    pub doc: Doc,
    pub title: Option<Expr>,
    pub returns: Option<Expr>,
    pub next: Option<Expr>,
    pub strict: bool,
    pub effect: Effect,
    pub timeout: Timeout,
    pub truncate: Truncate,
    pub limits: Limits,
    pub signature: Signature,
    /// Whether the contract needs a generic parameter of the toolbox.
    pub is_generic: bool,
}

/// Checks the declaration of a tool. `arguments` are those of the attribute, and `parameters` those
/// of the function, with the attributes that were stripped from them.
pub(crate) fn tool(
    arguments: TokenStream,
    function: &Function,
    parameters: &[PatType],
    scope: &Scope,
    checklist: &mut Checklist,
) -> Tool {
    let return_type = &function.signature.output;
    let is_generic = scope.is_generic(&arguments)
        || scope.is_generic(return_type)
        || parameters.iter().any(|parameter| is_generic_parameter(parameter, scope));
    let looks_like_list =
        matches!(return_type, ReturnType::Type(_, ty) if spelling::looks_like_list(ty));

    let keys = Keys::parse(scope.replace_self(arguments), TOOL_KEYS, checklist);
    let own_runtime = RuntimePath::from_keys(&keys, checklist);
    let runtime = own_runtime.or_else(|| scope.runtime.clone()).unwrap_or_default();
    let shared = scope.parameter_keys.overridden(&keys, scope, checklist);
    let signature = signature(&function.signature, parameters, &shared, &runtime, checklist);
    let doc = Doc::from_attributes(&function.attributes);

    // The best help for a missing key depends on types. A generic tool does without them.
    let contract = if is_generic {
        quote!(::core::option::Option::None)
    } else {
        quote!(::core::option::Option::Some(&__CONTRACT))
    };
    require_doc(&doc, &signature, checklist);
    require_keys(&keys, &signature, looks_like_list, &contract, checklist);
    for parameter in &signature.parameters {
        assert_agrees_with_paging(&parameter.field, checklist);
    }
    if let ReturnType::Type(_, ty) = return_type
        && signature.return_type.is_some()
    {
        assert_returnable(ty, scope, &runtime, checklist);
    }

    Tool {
        title: text(&keys, TITLE, checklist),
        returns: text(&keys, RETURNS, checklist),
        next: text(&keys, NEXT, checklist),
        name: tool_name(&keys, &signature.function, checklist),
        strict: keys.has(STRICT),
        effect: effect(&keys, checklist),
        timeout: timeout(&keys, signature.is_async, checklist),
        truncate: truncate(&keys, looks_like_list, checklist),
        limits: limits(&keys, checklist),
        runtime,
        doc,
        signature,
        is_generic,
    }
}

/// Reports each `#[failure_first_tool]` that follows the first on a function.
pub(crate) fn refuse_repeated(attributes: &[Attribute], checklist: &mut Checklist) {
    for attribute in attributes {
        let text = source_text(attribute);
        checklist.error(
            Location::of(attribute),
            format!("this function is a tool already\nhelp: remove `{text}`"),
        );
    }
}

fn is_generic_parameter(parameter: &PatType, scope: &Scope) -> bool {
    scope.is_generic(&parameter.ty)
        || parameter.attrs.iter().any(|attribute| scope.is_generic(attribute))
}

fn require_doc(doc: &Doc, signature: &Signature, checklist: &mut Checklist) {
    if !doc.has_visible_text() {
        let name = signature.function.unraw().to_string();
        let call = quote!(check_tool_doc(#name, #doc));
        checklist.assert(Assertion::new(Location::of(&signature.function), call));
    }
}

/// Reports each required key that is missing. `contract` is an `Option<&Contract>` expression.
fn require_keys(
    keys: &Keys,
    signature: &Signature,
    looks_like_list: bool,
    contract: &TokenStream,
    checklist: &mut Checklist,
) {
    let name = signature.function.unraw().to_string();
    let location = Location::of(&signature.function);
    if !keys.has(EFFECT) {
        checklist.assert(Assertion::new(location, quote!(missing_effect(#name))));
    }
    if !keys.has(TIMEOUT) {
        let is_async = signature.is_async;
        let call = quote!(missing_timeout(#name, #is_async, #contract));
        checklist.assert(Assertion::new(location, call));
    }
    if !keys.has(TRUNCATE) {
        let call = quote!(missing_truncate(#name, #looks_like_list, #contract));
        checklist.assert(Assertion::new(location, call));
    }
}

/// Asserts that a `Window` has something to page, and that no other parameter has the name of one
/// that paging adds. Most can be neither, and cost the compiler no assertion.
fn assert_agrees_with_paging(field: &Field, checklist: &mut Checklist) {
    let name = field.name.as_str();
    if field.may_be_injected() || field.has_other_keys() || PAGING_PARAMETERS.contains(&name) {
        let call = quote!(check_parameter_against_paging(&__CONTRACT, #name));
        checklist.assert_deferrable(Assertion::new(field.location, call).only_if(&field.cfgs));
    }
}

/// The value of `key` as a constant `&str` expression.
fn text(keys: &Keys, key: Key, checklist: &mut Checklist) -> Option<Expr> {
    keys.value(key, as_possible_string, checklist).map(|text| text.value.clone())
}

/// The expression, unless it is a literal of another type.
fn as_possible_string(expr: &Expr) -> Option<&Expr> {
    matches!(as_literal(expr), None | Some(Lit::Str(_))).then_some(expr)
}
