//! Checks a function that has `#[failure_first_tool(..)]`.
//!
//! Assertions about a tool name its contract as `__CONTRACT`, which `emit::tool` defines.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, PatType, ReturnType};

use super::choice::Choice;
use super::doc::Doc;
use super::effect::{self, EFFECT, Effect, EffectKind, effect};
use super::errors::{self, ERRORS, Errors, errors};
use super::key::Key;
use super::keys::Keys;
use super::limits::{BREAKER, Limits, MAX_RUNNING, RATE, limits};
use super::listing::{DESCRIPTION, ICONS, Listing, META, listing};
use super::name::{NAME, tool_name};
use super::parameter::RENAME_ALL;
use super::plain::{PLAIN, Undecided, plain};
use super::return_type::{assert_returnable, conversion};
use super::rmcp_keys::RmcpKeys;
use super::runtime_path::CRATE;
use super::signature::{Signature, signature};
use super::text::{TITLE, text};
use super::text_lengths::TEXT;
use super::timeout::{TIMEOUT, Timeout, timeout};
use super::truncate::{TRUNCATE, Truncate, Truncated, truncate};
use super::{Field, RuntimePath, Scope, spelling};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Function, Location, parse_entries, source_text};

const RETURNS: Key = Key::string("returns", "What the reply holds.");
const NEXT: Key = Key::string("next", "What to call afterwards.");
const STRICT: Key = Key::flag("strict");
const TOOL_KEYS: &[Key] = &[
    EFFECT,
    TIMEOUT,
    TRUNCATE,
    ERRORS,
    PLAIN,
    NAME,
    TITLE,
    DESCRIPTION,
    RETURNS,
    NEXT,
    STRICT,
    RENAME_ALL,
    TEXT,
    MAX_RUNNING,
    RATE,
    BREAKER,
    META,
    ICONS,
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
    pub plain: bool,
    pub effect: Effect,
    pub timeout: Timeout,
    pub truncate: Truncate,
    pub errors: Errors,
    /// How the error of the return type becomes a `Failure`, if `Into` may not do it.
    pub conversion: Option<TokenStream>,
    pub limits: Limits,
    pub listing: Listing,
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
        || scope.inherited.is_generic
        || scope.is_generic(return_type)
        || parameters.iter().any(|parameter| is_generic_parameter(parameter, scope));
    let looks_like_list =
        matches!(return_type, ReturnType::Type(_, ty) if spelling::looks_like_list(ty));

    let name = &function.signature.ident;
    let (keys, suggested_effect) = tool_keys(scope.replace_self(arguments), function, checklist);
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
    if !keys.has(DESCRIPTION) {
        require_doc(&doc, &signature, checklist);
    }
    let plain = plain(&keys, scope.inherited.plain, checklist);
    let undecided = match return_type {
        ReturnType::Type(_, ty) if plain.is_none() && signature.return_type.is_some() => {
            Undecided::of(ty, scope, &runtime)
        }
        _ => None,
    };
    let suggestions =
        Suggestions { effect: suggested_effect, looks_like_list, undecided, contract };
    require_keys(&keys, scope, &signature, suggestions, checklist);
    for parameter in &signature.parameters {
        assert_agrees_with_paging(&parameter.field, checklist);
    }
    let inherited = &scope.inherited;
    let errors = errors(&keys, inherited.errors.as_ref(), checklist);
    let mut error_conversion = None;
    if let ReturnType::Type(_, ty) = return_type
        && signature.return_type.is_some()
    {
        assert_returnable(ty, &errors, scope, &runtime, checklist);
        error_conversion = conversion(ty, &errors, scope, &runtime);
    }
    let effect = effect(&keys, suggested_effect, checklist);
    let truncated = Truncated { function: name, effect, looks_like_list };

    Tool {
        title: text(&keys, TITLE, checklist),
        returns: text(&keys, RETURNS, checklist),
        next: text(&keys, NEXT, checklist),
        name: tool_name(&keys, &signature.function, checklist),
        strict: keys.has(STRICT),
        plain: plain == Some(true),
        timeout: timeout(&keys, inherited.timeout.as_ref(), &signature, checklist),
        truncate: truncate(&keys, inherited.truncate.as_ref(), truncated, checklist),
        limits: limits(&keys, checklist),
        listing: listing(&keys, checklist),
        effect,
        errors,
        conversion: error_conversion,
        runtime,
        doc,
        signature,
        is_generic,
    }
}

/// The keys of a tool's attribute, and the effect to suggest if they lack one.
fn tool_keys(
    arguments: TokenStream,
    function: &Function,
    checklist: &mut Checklist,
) -> (Keys, EffectKind) {
    let location = Location::of(&arguments);
    let mut entries = parse_entries(arguments);
    let of_rmcp = RmcpKeys::take(&mut entries);
    let effect = of_rmcp.effect_kind().unwrap_or_else(|| effect::suggest_kind(&entries, function));
    let fitted = [EFFECT.with_sample(effect.word()), errors::fitted_key(&entries)];
    let mut keys = Keys::from_entries(location, entries, TOOL_KEYS, &fitted, checklist);
    of_rmcp.report(&mut keys, checklist);
    (keys, effect)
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

/// What the help for a missing key goes by.
struct Suggestions {
    effect: EffectKind,
    looks_like_list: bool,
    undecided: Option<Undecided>,
    /// An `Option<&Contract>` expression.
    contract: TokenStream,
}

/// Reports a missing `effect`, `timeout` or `truncate`. The help for `truncate`, or else that for
/// `effect`, proposes `plain` too. With neither, media that lacks it gets a warning.
fn require_keys(
    keys: &Keys,
    scope: &Scope,
    signature: &Signature,
    suggestions: Suggestions,
    checklist: &mut Checklist,
) {
    let name = signature.function.unraw().to_string();
    let location = Location::of(&signature.function);
    let Suggestions { effect, looks_like_list, undecided, contract } = suggestions;
    let lacks_truncate = !keys.has(TRUNCATE) && scope.inherited.truncate.is_none();
    let proposes_plain = undecided.as_ref().map(|undecided| &undecided.is_text_or_media);
    if !keys.has(EFFECT) {
        let proposes_plain = if lacks_truncate { None } else { proposes_plain };
        effect::report_missing(&signature.function, effect, proposes_plain, checklist);
    }
    if !keys.has(TIMEOUT) && scope.inherited.timeout.is_none() {
        let is_async = signature.is_async;
        let call = quote!(missing_timeout(#name, #is_async, #contract));
        checklist.assert(Assertion::new(location, call));
    }
    if lacks_truncate {
        let proposes_plain = proposes_plain.cloned().unwrap_or_else(|| quote!(false));
        let call = quote!(missing_truncate(#name, #looks_like_list, #proposes_plain, #contract));
        checklist.assert(Assertion::new(location, call));
    } else if keys.has(EFFECT)
        && let Some(undecided) = undecided
    {
        undecided.warn_of_media(checklist);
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
