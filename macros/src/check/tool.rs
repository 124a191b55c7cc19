//! `#[failure_first_tool(..)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Expr, Lit, ReturnType, Type};

use super::Scope;
use super::field::{Doc, Field};
use super::keys::{Examples, Keys, default_private_module, literal};
use super::limits::{Limits, limits};
use super::signature::{Signature, signature};
use super::spelling::{elide_lifetimes, own_error_type, seems_list, success_type};
use super::timeout::{Timeout, timeout};
use super::truncate::{Truncate, truncate};
use crate::checklist::{Checklist, Place, Question};
use crate::syntax::{Function, Parameter, source_text};

const KEYS: Examples = &[
    "effect(read_only)",
    "timeout(continue, after = \"10s\", max_run = \"10m\")",
    "truncate(max_bytes = 8_000)",
    "name = \"my_tool\"",
    "title = \"My tool\"",
    "returns = \"What the reply holds.\"",
    "next = \"What to call afterwards.\"",
    "strict",
    "max_running = 4",
    "rate(calls = 60, per = \"1m\")",
    "breaker(failures = 5, cooldown = \"30s\")",
    "crate = ::failure_first",
];

const EFFECT: Examples = &["read_only", "additive", "destructive", "idempotent", "closed_world"];

pub(crate) struct Tool {
    pub private: TokenStream,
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
    pub fields: Vec<Field>,
    /// Questions that refer to `__CONTRACT`.
    pub questions: Vec<Question>,
    /// Whether the contract needs a generic parameter, so that `questions` must wait.
    pub is_generic: bool,
}

pub(crate) struct Effect {
    pub kind: &'static str,
    pub idempotent: bool,
    pub closed_world: bool,
}

pub(crate) fn tool(
    arguments: TokenStream,
    function: &Function,
    parameters: Vec<Parameter>,
    scope: &Scope,
    list: &mut Checklist,
) -> Tool {
    let is_generic = scope.is_generic(&arguments)
        || scope.is_generic(&function.signature.output)
        || parameters
            .iter()
            .any(|Parameter { attributes, ty, .. }| scope.is_generic(&quote!(#(#attributes)* #ty)));
    let keys = Keys::read(scope.without_self(arguments), KEYS, list);
    let private = keys.private_module(list).or_else(|| scope.private.clone());
    let private = private.unwrap_or_else(default_private_module);
    let (signature, fields) = signature(&function.signature, parameters, &private, list);
    let doc = Doc::of(&function.attributes);

    let mut questions = Vec::new();
    let seems_list =
        matches!(&function.signature.output, ReturnType::Type(_, ty) if seems_list(ty));
    ask_for_missing(&keys, &doc, &signature, is_generic, seems_list, list);
    for Field { name, place, bounds, conditions, .. } in &fields {
        // Most parameters need no question: one with bounds is no `Window`, and few names clash.
        if ["limit", "offset", "cursor"].contains(&name.as_str()) || bounds.max.is_none() {
            let question = Question::new(*place, "role", quote!(&__CONTRACT, #name));
            questions.push(question.only_if(conditions));
        }
    }
    if let (ReturnType::Type(_, ty), Some(_)) = (&function.signature.output, &signature.output) {
        questions.extend(returnable(ty, scope, &private));
    }

    let [title, returns, next] = ["title", "returns", "next"].map(|key| {
        let may_be_text = |expr: &Expr| matches!(literal(expr), None | Some(Lit::Str(_)));
        let text = keys.value(key, list, |expr| may_be_text(expr).then(|| expr.clone()));
        text.map(|(text, _)| text)
    });
    Tool {
        name: name(&keys, &signature.function, list),
        strict: keys.has("strict"),
        effect: effect(&keys, list),
        timeout: timeout(&keys, signature.is_async, &mut questions, list),
        truncate: truncate(&keys, seems_list, &mut questions, list),
        limits: limits(&keys, &mut questions, list),
        private,
        doc,
        title,
        returns,
        next,
        signature,
        fields,
        questions,
        is_generic,
    }
}

pub(crate) fn refuse_repeated(attributes: &[syn::Attribute], list: &mut Checklist) {
    for attribute in attributes {
        let text = source_text(attribute);
        let message = format!("this function is a tool already\nhelp: remove `{text}`");
        list.mistake(Place::of(attribute), message);
    }
}

/// Reports what a tool must declare and does not, at the tool's name.
fn ask_for_missing(
    keys: &Keys,
    doc: &Doc,
    signature: &Signature,
    is_generic: bool,
    seems_list: bool,
    list: &mut Checklist,
) {
    let (name, is_async) = (signature.function.unraw().to_string(), signature.is_async);
    let place = Place::of(&signature.function);
    let mut ask = |function, arguments| list.ask(Question::new(place, function, arguments));
    if !doc.has_text() {
        ask("tool_doc", quote!(#name, #doc));
    }
    if !keys.has("effect") {
        ask("no_effect", quote!(#name));
    }
    // The best help depends on types. A generic tool makes do without them.
    let contract = match is_generic {
        true => quote!(::core::option::Option::None),
        false => quote!(::core::option::Option::Some(&__CONTRACT)),
    };
    if !keys.has("timeout") {
        ask("no_timeout", quote!(#name, #is_async, #contract));
    }
    if !keys.has("truncate") {
        ask("no_truncate", quote!(#name, #seems_list, #contract));
    }
}

fn returnable(ty: &Type, scope: &Scope, private: &TokenStream) -> impl Iterator<Item = Question> {
    let nameable = |ty| scope.without_self(elide_lifetimes(ty).into_token_stream());
    let is_output = |ty| quote!(<#private::OutputProbe<#ty>>::IS_OUTPUT);
    let error = own_error_type(ty).filter(|error| !scope.is_generic(error)).map(|error| {
        let (text, ty) = (source_text(error), nameable(error));
        let converts = is_output(quote!(::core::result::Result<(), #ty>));
        Question::new(Place::of(error), "convertible", quote!(#text, #converts))
    });

    let success = success_type(ty);
    let (text, ty, error_is_asked) = (source_text(success), nameable(success), error.is_some());
    let (fits_json, is_output) = (is_output(quote!(#private::Json<#ty>)), is_output(ty));
    let arguments = quote!(&__CONTRACT, #text, #is_output, #fits_json, #error_is_asked);
    [Question::new(Place::of(success), "returnable", arguments)].into_iter().chain(error)
}

fn effect(tool: &Keys, list: &mut Checklist) -> Effect {
    let nested = tool.nested("effect", EFFECT, list);
    let has = |flag| nested.as_ref().is_some_and(|(keys, _)| keys.has(flag));
    let kind = nested.as_ref().and_then(|(keys, place)| {
        let kind = keys.one_of(&EFFECT[..3], list);
        if kind.is_none() {
            list.mistake(
                *place,
                "`effect` does not say what the tool changes\n\
                 help: add `read_only` inside the parentheses\n\
                 note: a tool that only adds is additive; one that overwrites or deletes is destructive",
            );
        }
        kind
    });
    Effect {
        kind: kind.unwrap_or("read_only"),
        idempotent: has("idempotent"),
        closed_world: has("closed_world"),
    }
}

fn name(keys: &Keys, function: &syn::Ident, list: &mut Checklist) -> String {
    let given = keys.text("name", list);
    let name = match &given {
        Some((name, _)) => name.value(),
        None => function.unraw().to_string(),
    };
    let allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.len() <= 64 && name.chars().all(allowed) {
        return name;
    }
    let instead = usable_name(&name);
    let (place, help) = match given {
        Some((_, place)) => (place, format!("write `name = \"{instead}\"`")),
        None if keys.has("name") => return instead,
        None => (Place::of(function), format!("add `name = \"{instead}\"` to the attribute")),
    };
    list.mistake(
        place,
        format!(
            "clients refuse the tool name {name:?}\n\
             help: {help}\n\
             note: a name is 1 to 64 ASCII letters, digits, _ or -, and starts with a letter or _"
        ),
    );
    instead
}

pub(super) fn usable_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut usable = words.join("_").to_lowercase();
    if !usable.starts_with(|c: char| c.is_ascii_alphabetic()) {
        usable.insert_str(0, "name_");
    }
    usable.truncate(64);
    usable.trim_end_matches('_').to_owned()
}
