//! The keys of rmcp's `#[tool]` that a tool here says in another way.

use super::effect::{EFFECT, Effect, EffectKind};
use super::key::Key;
use super::keys::Keys;
use super::text::TITLE;
use crate::checklist::Checklist;
use crate::syntax::{Entry, Value, parse_entries};

const ANNOTATIONS: Key = Key::list("annotations", "");

/// The entries of an attribute that have such a key.
pub(super) struct RmcpKeys {
    entries: Vec<Entry>,
}

impl RmcpKeys {
    /// Takes them out of `entries`.
    pub(super) fn take(entries: &mut Vec<Entry>) -> Self {
        let is_rmcp_key = |entry: &mut Entry| {
            ANNOTATIONS.is_meant_by(entry) || reason_to_remove(&entry.name()).is_some()
        };
        Self { entries: entries.extract_if(.., is_rmcp_key).collect() }
    }

    /// The kind of effect that `annotations(..)` stands for, if it is there.
    pub(super) fn effect_kind(&self) -> Option<EffectKind> {
        let annotations = self.entries.iter().find(|entry| ANNOTATIONS.is_meant_by(entry))?;
        Some(effect_of(&hints(annotations)).kind)
    }

    /// Reports each of them. `keys` are the tool's others.
    pub(super) fn report(self, keys: &mut Keys, checklist: &mut Checklist) {
        for entry in self.entries {
            match reason_to_remove(&entry.name()) {
                Some(message) => {
                    checklist.error(entry.location(), message.replace("{}", &entry.text()));
                }
                None => report_annotations(entry, keys, checklist),
            }
        }
    }
}

/// The message for a key that has no counterpart, with `{}` for its entry.
fn reason_to_remove(key: &str) -> Option<&'static str> {
    match key {
        "input_schema" => Some(
            "the input schema is made from the parameters, so that what it says is enforced\n\
             help: remove `{}`\n\
             note: first give each of its properties a parameter or a field, with a doc comment and #[bounds(..)]",
        ),
        "output_schema" => Some(
            "the output schema is made from the return type, and covers replies that are cut\n\
             help: remove `{}`\n\
             note: to publish the schema of a type T, return Json<T>",
        ),
        "local" => Some(
            "a tool runs on a pool of threads, so its future must be Send\n\
             help: remove `{}`\n\
             note: keep what is not Send on a thread of its own, and reach it through a channel",
        ),
        _ => None,
    }
}

fn report_annotations(annotations: Entry, keys: &mut Keys, checklist: &mut Checklist) {
    let hints = hints(&annotations);
    let mut replacements = Vec::new();
    if !keys.has(EFFECT) {
        replacements.push(effect_of(&hints).usage());
    }
    if !keys.has(TITLE) {
        replacements.extend(hints.iter().find(|hint| hint.name() == TITLE.name).map(Entry::text));
    }
    let help = if replacements.is_empty() {
        format!("remove `{}`", annotations.text())
    } else {
        format!("write `{}`", replacements.join(", "))
    };
    checklist.error(
        annotations.location(),
        format!(
            "a tool's annotations are made from its `effect` and its `title`\n\
             help: {help}\n\
             note: where a hint is left out, MCP takes a tool to be destructive, not idempotent, and open to the world"
        ),
    );
    if !keys.has(EFFECT) {
        keys.add_placeholder(EFFECT, annotations);
    }
}

fn hints(annotations: &Entry) -> Vec<Entry> {
    match &annotations.value {
        Value::List(tokens) => parse_entries(tokens.clone()),
        _ => Vec::new(),
    }
}

/// What the hints say, with MCP's defaults.
fn effect_of(hints: &[Entry]) -> Effect {
    let hint = |name: &str| hints.iter().find(|hint| hint.name() == name).and_then(Entry::as_bool);
    let kind = if hint("read_only_hint") == Some(true) {
        EffectKind::ReadOnly
    } else if hint("destructive_hint") == Some(false) {
        EffectKind::Additive
    } else {
        EffectKind::Destructive
    };
    Effect {
        idempotent: kind != EffectKind::ReadOnly && hint("idempotent_hint") == Some(true),
        closed_world: hint("open_world_hint") == Some(false),
        ..Effect::placeholder(kind)
    }
}
