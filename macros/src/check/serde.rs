//! The `#[serde(..)]` attributes of a `ToolInput` or of a parameter.
//!
//! A key that would make serde and the tool read a value differently is an error, never ignored.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parse;
use syn::{Attribute, ExprPath, LitStr, Type};

use super::rename_rule::{RenameRule, rename_rule};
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

/// Keys that say how to deserialize, and that are honoured nowhere.
const FOREIGN_KEYS: &[&str] = &["field_identifier", "other", "remote", "variant_identifier"];

const DESERIALIZE: &str = "deserialize";

/// A key that is honoured, at some [`Position`].
#[derive(Clone, Copy, PartialEq)]
enum SerdeKey {
    Alias,
    Content,
    Default,
    DeserializeWith,
    Flatten,
    From,
    Rename,
    RenameAll,
    RenameAllFields,
    Skip,
    Tag,
    Transparent,
    Untagged,
    With,
}

impl SerdeKey {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "alias" => Self::Alias,
            "content" => Self::Content,
            "default" => Self::Default,
            "deserialize_with" => Self::DeserializeWith,
            "flatten" => Self::Flatten,
            "from" | "try_from" => Self::From,
            "rename" => Self::Rename,
            "rename_all" => Self::RenameAll,
            "rename_all_fields" => Self::RenameAllFields,
            "skip" | "skip_deserializing" => Self::Skip,
            "tag" => Self::Tag,
            "transparent" => Self::Transparent,
            "untagged" => Self::Untagged,
            "with" => Self::With,
            _ => return None,
        })
    }
}

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Struct,
    Enum,
    Variant,
    Field,
    /// The one field of a newtype.
    Inner,
    Parameter,
}

impl Position {
    fn honoured_keys(self) -> &'static [SerdeKey] {
        use SerdeKey::*;
        match self {
            Self::Struct => &[Rename, RenameAll, Transparent, Default, From],
            Self::Enum => &[Rename, RenameAll, RenameAllFields, Tag, Content, Untagged, From],
            Self::Variant => &[Rename, RenameAll, Alias, Skip],
            Self::Field => &[Rename, Alias, Default, Flatten, Skip, DeserializeWith, With],
            Self::Inner => &[Rename, Skip, DeserializeWith, With],
            Self::Parameter => &[Rename, Alias, Default, Flatten, DeserializeWith, With],
        }
    }
}

#[derive(Default)]
pub(super) struct SerdeAttributes {
    pub rename: Option<Located<String>>,
    pub aliases: Vec<Located<String>>,
    pub rename_all: Option<RenameRule>,
    pub rename_all_fields: Option<RenameRule>,
    pub tag: Option<String>,
    pub content: Option<String>,
    pub untagged: bool,
    pub transparent: bool,
    pub flatten: bool,
    pub skip: bool,
    pub default: Option<SerdeDefault>,
    /// The function of `deserialize_with` or `with`.
    pub read_with: Option<TokenStream>,
    /// The type of `from` or `try_from`.
    pub from: Option<Type>,
}

/// Where `default` takes its value from.
#[derive(Clone)]
pub(super) enum SerdeDefault {
    Trait(Location),
    Function(ExprPath),
}

impl SerdeDefault {
    pub(super) fn call(&self) -> TokenStream {
        match self {
            Self::Trait(key) => quote_spanned!(key.first=> ::core::default::Default::default()),
            Self::Function(path) => quote!(#path()),
        }
    }
}

impl SerdeAttributes {
    pub(super) fn read(
        attributes: &[Attribute],
        position: Position,
        checklist: &mut Checklist,
    ) -> Self {
        let mut serde = Self::default();
        for entry in SERDE.entries(attributes) {
            let name = entry.name();
            match SerdeKey::named(&name) {
                Some(key) if position.honoured_keys().contains(&key) => {
                    serde.set(key, &entry, checklist);
                }
                None if IGNORED_KEYS.contains(&name.as_str()) => {}
                _ => refuse(&entry, position, checklist),
            }
        }
        serde
    }

    fn set(&mut self, key: SerdeKey, entry: &Entry, checklist: &mut Checklist) {
        let text = string_value(entry).map(|literal| literal.value());
        let location = entry.location();
        let located = text.clone().map(|value| Located { value, location });
        let rule = |checklist| Some(rename_rule(entry, text.as_deref()?, checklist));
        match key {
            SerdeKey::Rename => self.rename = located,
            SerdeKey::Alias => self.aliases.extend(located),
            SerdeKey::RenameAll => self.rename_all = rule(checklist),
            SerdeKey::RenameAllFields => self.rename_all_fields = rule(checklist),
            SerdeKey::Tag => self.tag = text,
            SerdeKey::Content => self.content = text,
            SerdeKey::Untagged => self.untagged = true,
            SerdeKey::Transparent => self.transparent = true,
            SerdeKey::Flatten => self.flatten = true,
            SerdeKey::Skip => self.skip = true,
            SerdeKey::Default if matches!(entry.value, Value::Flag) => {
                self.default = Some(SerdeDefault::Trait(location));
            }
            SerdeKey::Default => {
                self.default = quoted(entry, checklist).map(SerdeDefault::Function)
            }
            SerdeKey::DeserializeWith => {
                self.read_with = quoted(entry, checklist).map(|path: ExprPath| quote!(#path));
            }
            SerdeKey::With => {
                let module: Option<ExprPath> = quoted(entry, checklist);
                self.read_with = module.map(|module| quote!(#module::deserialize));
            }
            SerdeKey::From => self.from = quoted(entry, checklist),
        }
    }

    pub(super) fn rename_location(&self) -> Option<Location> {
        self.rename.as_ref().map(|rename| rename.location)
    }

    /// The name of a variant or a field in JSON: its `rename`, or else its own under `rule`.
    pub(super) fn json_name(
        &self,
        name: String,
        rule: Option<RenameRule>,
        apply_rule: fn(RenameRule, &str) -> String,
    ) -> String {
        match (&self.rename, rule) {
            (Some(rename), _) => rename.value.clone(),
            (None, Some(rule)) => apply_rule(rule, &name),
            (None, None) => name,
        }
    }
}

/// Without the key, the type would be read otherwise than its author meant. So it is the derive
/// that has to go, unless the key means nothing to serde either.
fn refuse(entry: &Entry, position: Position, checklist: &mut Checklist) {
    let key = entry.name();
    let text = entry.text();
    let is_serdes = SerdeKey::named(&key).is_some() || FOREIGN_KEYS.contains(&key.as_str());
    let message = if is_serdes && position != Position::Parameter {
        format!(
            "`ToolInput` cannot honour serde's `{key}` here\n\
             help: remove `ToolInput` from the derive\n\
             note: a field of this type is then bounded by max_bytes, and serde decodes it"
        )
    } else {
        format!("`{text}` is no key of serde's that applies here\nhelp: remove `{text}`")
    };
    checklist.error(entry.location(), message);
}

/// The string of `key = ".."`, or of `key(deserialize = "..")`.
fn string_value(entry: &Entry) -> Option<LitStr> {
    match &entry.value {
        Value::Expr(expr) => as_string(expr).cloned(),
        Value::List(tokens) => {
            let directions = parse_entries(tokens.clone());
            string_value(directions.iter().find(|direction| direction.name() == DESERIALIZE)?)
        }
        Value::Flag | Value::Invalid => None,
    }
}

/// The path or the type that serde takes in quotes.
fn quoted<T: Parse>(entry: &Entry, checklist: &mut Checklist) -> Option<T> {
    let parsed = string_value(entry).and_then(|literal| literal.parse().ok());
    if parsed.is_none() {
        let key = entry.name();
        checklist.error(
            entry.location(),
            format!("serde's `{key}` takes a path in quotes\nhelp: write `{key} = \"its::name\"`"),
        );
    }
    parsed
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
        assert_eq!(checklist.help_lines(), ["remove `ToolInput` from the derive"]);
    }
}
