//! The `#[serde(..)]` keys of a `ToolInput`. A key that would make serde and the tool read a value
//! differently is a mistake, never ignored.

use syn::{Attribute, Lit, Meta};

use super::keys::{literal, nearest};
use crate::checklist::{Checklist, Place};
use crate::syntax::{Entry, Value, entries, source_text};

/// Keys that say how to serialize, or that ask for what a tool does anyway.
const HARMLESS: [&str; 10] = [
    "bound",
    "crate",
    "deny_unknown_fields",
    "expecting",
    "getter",
    "into",
    "serialize_with",
    "skip_serializing",
    "skip_serializing_if",
    "borrow",
];

const RULES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "PascalCase",
    "camelCase",
    "snake_case",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];

#[derive(Default)]
pub(super) struct Serde {
    pub rename: Option<(String, Place)>,
    pub rename_all: Option<String>,
    pub rename_all_fields: Option<String>,
    pub tag: Option<String>,
    pub transparent: bool,
}

pub(super) fn read(attributes: &[Attribute], honoured: &[&str], list: &mut Checklist) -> Serde {
    let lists = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("serde") => Some(list.tokens.clone()),
        _ => None,
    });
    let mut serde = Serde::default();
    for entry in lists.flat_map(entries) {
        let key = entry.key.as_ref().map(ToString::to_string).unwrap_or_default();
        match key.as_str() {
            key if HARMLESS.contains(&key) => {}
            key if !honoured.contains(&key) => refuse(&entry, key, list),
            "rename" => serde.rename = text(&entry).map(|name| (name, entry.place())),
            "rename_all" => serde.rename_all = rule(&entry, &key, list),
            "rename_all_fields" => serde.rename_all_fields = rule(&entry, &key, list),
            "tag" => serde.tag = text(&entry),
            _ => serde.transparent = true,
        }
    }
    serde
}

fn refuse(entry: &Entry, key: &str, list: &mut Checklist) {
    let text = source_text(&entry.tokens);
    let note = match key {
        "default" => "a field is optional if it is an Option or has #[bounds(default = ..)]",
        _ => "or do without the derive, and bound the parameter with max_bytes",
    };
    list.mistake(
        entry.place(),
        format!(
            "`ToolInput` cannot honour serde's `{key}` here\nhelp: remove `{text}`\nnote: {note}"
        ),
    );
}

/// The text of `key = ".."`, or of `key(deserialize = "..")`.
fn text(entry: &Entry) -> Option<String> {
    match &entry.value {
        Value::Expr(expr) => match literal(expr)? {
            Lit::Str(text) => Some(text.value()),
            _ => None,
        },
        Value::List(tokens) => {
            let is_ours =
                |entry: &Entry| entry.key.as_ref().is_some_and(|key| key == "deserialize");
            let entry = entries(tokens.clone()).into_iter().find(is_ours)?;
            matches!(entry.value, Value::Expr(_)).then(|| text(&entry))?
        }
        _ => None,
    }
}

fn rule(entry: &Entry, key: &str, list: &mut Checklist) -> Option<String> {
    let rule = text(entry)?;
    if !RULES.contains(&rule.as_str()) {
        let near = nearest(&rule, RULES.into_iter(), |rule| rule).unwrap_or("snake_case");
        let rules = RULES.join(", ");
        list.mistake(
            entry.place(),
            format!(
                "serde has no rename rule {rule:?}\n\
                 help: write `{key} = {near:?}`\n\
                 note: the rules are {rules}"
            ),
        );
    }
    Some(rule)
}

/// A `snake_case` field name under a rule, as serde spells it.
pub(super) fn rename_field(name: &str, rule: Option<&str>) -> String {
    let pascal = || name.split('_').map(|word| first(word, char::to_ascii_uppercase));
    match rule {
        Some("UPPERCASE" | "SCREAMING_SNAKE_CASE") => name.to_ascii_uppercase(),
        Some("PascalCase") => pascal().collect(),
        Some("camelCase") => first(&pascal().collect::<String>(), char::to_ascii_lowercase),
        Some("kebab-case") => name.replace('_', "-"),
        Some("SCREAMING-KEBAB-CASE") => name.to_ascii_uppercase().replace('_', "-"),
        _ => name.to_owned(),
    }
}

/// A `PascalCase` variant name under a rule, as serde spells it.
pub(super) fn rename_variant(name: &str, rule: Option<&str>) -> String {
    match rule {
        None | Some("PascalCase") => name.to_owned(),
        Some("lowercase") => name.to_ascii_lowercase(),
        Some("UPPERCASE") => name.to_ascii_uppercase(),
        Some("camelCase") => first(name, char::to_ascii_lowercase),
        Some(_) => {
            let mut snake = String::new();
            for (index, letter) in name.char_indices() {
                if index > 0 && letter.is_uppercase() {
                    snake.push('_');
                }
                snake.push(letter.to_ascii_lowercase());
            }
            rename_field(&snake, rule)
        }
    }
}

fn first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    let first = letters.next().map(|letter| change(&letter));
    first.into_iter().chain(letters).collect()
}
