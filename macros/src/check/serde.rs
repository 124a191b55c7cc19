//! The `#[serde(..)]` attributes of a `ToolInput`.
//!
//! A key that would make serde and the tool read a value differently is an error, never ignored.

use syn::{Attribute, Meta};

use super::choice::Choice;
use super::rename_rule::RenameRule;
use crate::checklist::Checklist;
use crate::syntax::attribute::SERDE;
use crate::syntax::{Entry, Located, Location, Value, as_string, parse_entries};

/// Keys that say how to serialize, or that ask for what a tool does anyway.
const IGNORED_KEYS: &[&str] = &[
    "borrow",
    "bound",
    "crate",
    "deny_unknown_fields",
    "expecting",
    "getter",
    "into",
    "serialize_with",
    "skip_serializing",
    "skip_serializing_if",
];

const DEFAULT: &str = "default";
const DESERIALIZE: &str = "deserialize";

/// A key that the derive honours, at some [`Position`].
#[derive(Clone, Copy)]
enum SerdeKey {
    Rename,
    RenameAll,
    RenameAllFields,
    Tag,
    Transparent,
}

impl SerdeKey {
    fn name(self) -> &'static str {
        match self {
            Self::Rename => "rename",
            Self::RenameAll => "rename_all",
            Self::RenameAllFields => "rename_all_fields",
            Self::Tag => "tag",
            Self::Transparent => "transparent",
        }
    }
}

/// What an attribute stands on.
#[derive(Clone, Copy)]
pub(super) enum Position {
    Struct,
    Enum,
    Variant,
    Field,
}

impl Position {
    fn honoured_keys(self) -> &'static [SerdeKey] {
        use SerdeKey::{Rename, RenameAll, RenameAllFields, Tag, Transparent};
        match self {
            Self::Struct => &[Rename, RenameAll, Transparent],
            Self::Enum => &[Rename, RenameAll, RenameAllFields, Tag],
            Self::Variant => &[Rename, RenameAll],
            Self::Field => &[Rename],
        }
    }
}

#[derive(Default)]
pub(super) struct SerdeAttributes {
    pub rename: Option<Located<String>>,
    pub rename_all: Option<RenameRule>,
    pub rename_all_fields: Option<RenameRule>,
    pub tag: Option<String>,
    pub transparent: bool,
}

impl SerdeAttributes {
    pub(super) fn read(
        attributes: &[Attribute],
        position: Position,
        checklist: &mut Checklist,
    ) -> Self {
        let mut serde = Self::default();
        for attribute in SERDE.find_all(attributes) {
            let Meta::List(list) = &attribute.meta else { continue };
            for entry in parse_entries(list.tokens.clone()) {
                let name = entry.name();
                if let Some(key) = position.honoured_keys().iter().find(|key| key.name() == name) {
                    serde.set(*key, &entry, checklist);
                } else if !IGNORED_KEYS.contains(&name.as_str()) {
                    refuse(&entry, checklist);
                }
            }
        }
        serde
    }

    fn set(&mut self, key: SerdeKey, entry: &Entry, checklist: &mut Checklist) {
        match key {
            SerdeKey::Rename => {
                let location = entry.location();
                self.rename = string_value(entry).map(|value| Located { value, location });
            }
            SerdeKey::RenameAll => self.rename_all = rename_rule(entry, checklist),
            SerdeKey::RenameAllFields => self.rename_all_fields = rename_rule(entry, checklist),
            SerdeKey::Tag => self.tag = string_value(entry),
            SerdeKey::Transparent => self.transparent = true,
        }
    }

    pub(super) fn rename_location(&self) -> Option<Location> {
        self.rename.as_ref().map(|rename| rename.location)
    }
}

fn refuse(entry: &Entry, checklist: &mut Checklist) {
    let key = entry.name();
    let text = entry.text();
    let note = if key == DEFAULT {
        "a field is optional if it is an Option or has #[bounds(default = ..)]"
    } else {
        "or do without the derive, and bound the parameter with max_bytes"
    };
    checklist.error(
        entry.location(),
        format!(
            "`ToolInput` cannot honour serde's `{key}` here\nhelp: remove `{text}`\nnote: {note}"
        ),
    );
}

/// The string of `key = ".."`, or of `key(deserialize = "..")`.
fn string_value(entry: &Entry) -> Option<String> {
    let string_after_equals = |entry: &Entry| match &entry.value {
        Value::Expr(expr) => as_string(expr).map(syn::LitStr::value),
        _ => None,
    };
    if let Value::List(tokens) = &entry.value {
        let directions = parse_entries(tokens.clone());
        string_after_equals(directions.iter().find(|direction| direction.name() == DESERIALIZE)?)
    } else {
        string_after_equals(entry)
    }
}

fn rename_rule(entry: &Entry, checklist: &mut Checklist) -> Option<RenameRule> {
    const PLACEHOLDER: RenameRule = RenameRule::Snake;

    let word = string_value(entry)?;
    if let Some(rule) = RenameRule::from_word(&word) {
        return Some(rule);
    }
    let key = entry.name();
    let suggestion = RenameRule::nearest(&word).unwrap_or(PLACEHOLDER).word();
    let rules = RenameRule::all_words();
    checklist.error(
        entry.location(),
        format!(
            "serde has no rename rule {word:?}\n\
             help: write `{key} = {suggestion:?}`\n\
             note: the rules are {rules}"
        ),
    );
    Some(PLACEHOLDER)
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    #[test]
    fn only_what_affects_deserializing_counts() {
        let attribute = parse_quote! {
            #[serde(rename(serialize = "out", deserialize = "in"), skip_serializing_if = "f")]
        };
        let mut checklist = Checklist::default();
        let serde = SerdeAttributes::read(&[attribute], Position::Field, &mut checklist);
        assert_eq!(serde.rename.unwrap().value, "in");
        assert!(checklist.help_lines().is_empty());
    }

    #[test]
    fn a_key_is_honoured_only_at_its_own_position() {
        let attributes = [parse_quote!(#[serde(tag = "kind")])];
        let mut checklist = Checklist::default();
        let on_enum = SerdeAttributes::read(&attributes, Position::Enum, &mut checklist);
        let on_struct = SerdeAttributes::read(&attributes, Position::Struct, &mut checklist);
        assert_eq!(on_enum.tag.as_deref(), Some("kind"));
        assert_eq!(on_struct.tag, None);
        assert_eq!(checklist.help_lines(), [r#"remove `tag = "kind"`"#]);
    }
}
