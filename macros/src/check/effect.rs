//! `effect(..)`: what a tool changes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use super::choice::Choice;
use super::key::Key;
use super::keys::Keys;
use super::listing::DESCRIPTION;
use super::name::NAME;
use super::verb::{is_described_as_consuming, plainly_reads};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::attribute::DOC;
use crate::syntax::{Entry, Function, Location, Value, parse_entries, source_text};

pub(super) const EFFECT: Key = Key::list("effect", "destructive");

const READ_ONLY: Key = Key::flag("read_only");
const ADDITIVE: Key = Key::flag("additive");
const DESTRUCTIVE: Key = Key::flag("destructive");
const IDEMPOTENT: Key = Key::flag("idempotent");
const CLOSED_WORLD: Key = Key::flag("closed_world");
const EFFECT_KEYS: &[Key] = &[READ_ONLY, ADDITIVE, DESTRUCTIVE, IDEMPOTENT, CLOSED_WORLD];

/// What `effect(..)` declares.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub kind: EffectKind,
    pub idempotent: bool,
    pub closed_world: bool,
    /// Whether the kind is only what a `help:` line suggests.
    pub is_placeholder: bool,
}

/// In the order of the harm that each can do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EffectKind {
    ReadOnly,
    Additive,
    Destructive,
}

impl Effect {
    pub(super) fn placeholder(kind: EffectKind) -> Self {
        Self { kind, idempotent: false, closed_world: false, is_placeholder: true }
    }

    /// The key as an author would write it.
    pub(super) fn usage(self) -> String {
        let mut words = vec![self.kind.word()];
        if self.idempotent {
            words.push(IDEMPOTENT.name);
        }
        if self.closed_world {
            words.push(CLOSED_WORLD.name);
        }
        format!("{EFFECT}({})", words.join(", "))
    }
}

impl Choice for EffectKind {
    const ALL: &[Self] = &[Self::ReadOnly, Self::Additive, Self::Destructive];

    fn word(self) -> &'static str {
        match self {
            Self::ReadOnly => READ_ONLY.name,
            Self::Additive => ADDITIVE.name,
            Self::Destructive => DESTRUCTIVE.name,
        }
    }
}

/// The kind that `help:` lines suggest for a tool with these `entries`: the one that its author
/// was trying to write, or else the one that its names allow.
///
/// A policy trusts `read_only`, and a model retries such a tool. So any doubt is `destructive`.
pub(super) fn suggest_kind(entries: &[Entry], function: &Function) -> EffectKind {
    let mut names = vec![function.signature.ident.unraw().to_string()];
    let mut attempts = Vec::new();
    for entry in entries {
        match &entry.value {
            Value::Expr(name) if NAME.is_meant_by(entry) => names.push(source_text(name)),
            Value::Expr(word) if EFFECT.is_meant_by(entry) => {
                attempts.push(EffectKind::from_word(source_text(word).trim_matches('"')));
            }
            Value::List(tokens) if EFFECT.is_meant_by(entry) => {
                let mut words = parse_entries(tokens.clone());
                words.retain(|word| {
                    !IDEMPOTENT.is_meant_by(word) && !CLOSED_WORLD.is_meant_by(word)
                });
                attempts.extend(words.iter().map(stated_kind));
            }
            Value::Invalid if EFFECT.is_meant_by(entry) => attempts.push(None),
            _ if is_stray_kind(entry) => attempts.push(stated_kind(entry)),
            _ => {}
        }
    }
    let attempts = attempts.into_iter().map(|kind| kind.unwrap_or(EffectKind::Destructive));
    match attempts.max() {
        Some(kind) => kind,
        None if names.iter().all(|name| plainly_reads(name)) && !consumes(entries, function) => {
            EffectKind::ReadOnly
        }
        None => EffectKind::Destructive,
    }
}

/// Whether the doc comment or the `description` says that a call uses up what it reads.
fn consumes(entries: &[Entry], function: &Function) -> bool {
    let comment = DOC.find_all(&function.attributes).map(source_text);
    let description = entries.iter().filter(|entry| entry.name() == DESCRIPTION.name);
    comment.chain(description.map(Entry::text)).any(|text| is_described_as_consuming(&text))
}

/// Whether `entry` is a kind of effect that stands outside `effect(..)`.
fn is_stray_kind(entry: &Entry) -> bool {
    entry.as_bool().is_some() && EffectKind::nearest(&entry.name()).is_some()
}

/// The kind that an entry such as `additive` or `read_only = true` states.
fn stated_kind(entry: &Entry) -> Option<EffectKind> {
    EffectKind::from_word(&entry.name()).filter(|_| entry.as_bool() == Some(true))
}

/// Reports a tool without `effect(..)`. The help has `plain` too if `proposes_plain`, a constant
/// `bool` expression, holds.
pub(super) fn report_missing(
    function: &Ident,
    suggested: EffectKind,
    proposes_plain: Option<&TokenStream>,
    checklist: &mut Checklist,
) {
    let name = function.unraw();
    let location = Location::of(function);
    let message = |usage: &str| {
        format!(
            "`{name}` does not declare its effect\n\
             help: add `{usage}` to the attribute\n\
             note: read_only changes nothing, additive only adds, destructive may overwrite or delete"
        )
    };
    let usage = Effect::placeholder(suggested).usage();
    let alone = message(&usage);
    let Some(proposes_plain) = proposes_plain else {
        return checklist.error(location, alone);
    };
    let with_plain = message(&format!("{usage}, plain"));
    let call = quote!(error(if #proposes_plain { #with_plain } else { #alone }));
    checklist.assert(Assertion::new(location, call));
}

/// Reads `effect(..)`. `suggested` stands in for a kind that is missing.
pub(super) fn effect(tool_keys: &Keys, suggested: EffectKind, checklist: &mut Checklist) -> Effect {
    let Some(keys) = tool_keys.nested(EFFECT, EFFECT_KEYS, checklist) else {
        return Effect::placeholder(suggested);
    };
    let kind = most_cautious_kind(&keys, checklist);
    if kind.is_none() {
        let word = suggested.word();
        checklist.error(
            keys.location,
            format!(
                "`effect` does not say what the tool changes\n\
                 help: add `{word}` inside the parentheses\n\
                 note: read_only changes nothing, additive only adds, destructive may overwrite or delete"
            ),
        );
    }
    Effect {
        kind: kind.unwrap_or(suggested),
        idempotent: keys.has(IDEMPOTENT),
        closed_world: keys.has(CLOSED_WORLD),
        is_placeholder: kind.is_none(),
    }
}

/// The kind that was written. Of several, all but the most cautious are reported.
fn most_cautious_kind(keys: &Keys, checklist: &mut Checklist) -> Option<EffectKind> {
    let mut written = [DESTRUCTIVE, ADDITIVE, READ_ONLY].into_iter().filter(|key| keys.has(*key));
    let kept = written.next()?;
    for key in written {
        let entry = keys.entry(key)?;
        let text = entry.text();
        checklist.error(
            entry.location(),
            format!("`{key}` contradicts `{kept}`\nhelp: remove `{text}`"),
        );
    }
    EffectKind::from_word(kept.name)
}
