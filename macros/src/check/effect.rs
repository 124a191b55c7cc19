//! `effect(..)`: what a tool changes.

use super::choice::Choice;
use super::key::Key;
use super::keys::Keys;
use crate::checklist::Checklist;

pub(super) const EFFECT: Key = Key::list("effect", "read_only");

const READ_ONLY: Key = Key::flag("read_only");
const ADDITIVE: Key = Key::flag("additive");
const DESTRUCTIVE: Key = Key::flag("destructive");
const IDEMPOTENT: Key = Key::flag("idempotent");
const CLOSED_WORLD: Key = Key::flag("closed_world");
const EFFECT_KEYS: &[Key] = &[READ_ONLY, ADDITIVE, DESTRUCTIVE, IDEMPOTENT, CLOSED_WORLD];

/// What `effect(..)` declares. The default is the placeholder for one that is missing.
#[derive(Default)]
pub(crate) struct Effect {
    pub kind: EffectKind,
    pub idempotent: bool,
    pub closed_world: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum EffectKind {
    #[default]
    ReadOnly,
    Additive,
    Destructive,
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

pub(super) fn effect(tool_keys: &Keys, checklist: &mut Checklist) -> Effect {
    let Some(keys) = tool_keys.nested(EFFECT, EFFECT_KEYS, checklist) else {
        return Effect::default();
    };
    let kind = keys.chosen_flag(checklist);
    if kind.is_none() {
        checklist.error(
            keys.location,
            "`effect` does not say what the tool changes\n\
             help: add `read_only` inside the parentheses\n\
             note: a tool that only adds is additive; one that overwrites or deletes is destructive",
        );
    }
    Effect {
        kind: kind.unwrap_or_default(),
        idempotent: keys.has(IDEMPOTENT),
        closed_world: keys.has(CLOSED_WORLD),
    }
}
