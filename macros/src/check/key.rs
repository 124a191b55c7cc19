//! A key that an attribute accepts. Each module declares its own keys as constants.

use std::fmt::{self, Display};

use super::typo;
use crate::checklist::Checklist;
use crate::syntax::{Entry, Value, source_text};

/// The name of a key, the kind of value that it takes, and a sample for `help:` lines.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub name: &'static str,
    kind: ValueKind,
    sample: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum ValueKind {
    Flag,
    Switch,
    List,
    Number,
    String,
    Name,
    Any,
}

impl Key {
    /// A key without a value, such as `strict`.
    pub(super) const fn flag(name: &'static str) -> Self {
        Self { name, kind: ValueKind::Flag, sample: "" }
    }

    /// A flag that may also be given as `= true` or `= false`, such as `plain`.
    pub(super) const fn switch(name: &'static str) -> Self {
        Self { name, kind: ValueKind::Switch, sample: "" }
    }

    /// A key with keys of its own, such as `effect(read_only)`.
    pub(super) const fn list(name: &'static str, sample: &'static str) -> Self {
        Self { name, kind: ValueKind::List, sample }
    }

    /// A key such as `max = 100`.
    pub(super) const fn number(name: &'static str, sample: &'static str) -> Self {
        Self { name, kind: ValueKind::Number, sample }
    }

    /// A key such as `title = "My tool"`. The sample is given without its quotes.
    pub(super) const fn string(name: &'static str, sample: &'static str) -> Self {
        Self { name, kind: ValueKind::String, sample }
    }

    /// A key whose value is an identifier or a path, such as `keep = head`.
    pub(super) const fn name(name: &'static str, sample: &'static str) -> Self {
        Self { name, kind: ValueKind::Name, sample }
    }

    /// A key whose value is any expression, such as `default = 0`.
    pub(super) const fn any(name: &'static str, sample: &'static str) -> Self {
        Self { name, kind: ValueKind::Any, sample }
    }

    /// The same key, with a sample that suits one declaration.
    pub(super) fn with_sample(self, sample: &'static str) -> Self {
        Self { sample, ..self }
    }

    pub(super) fn is_flag(self) -> bool {
        self.kind == ValueKind::Flag
    }

    pub(super) fn is_switch(self) -> bool {
        self.kind == ValueKind::Switch
    }

    /// Whether `entry` has this key's name, or a misspelling of it.
    pub(super) fn is_meant_by(self, entry: &Entry) -> bool {
        typo::nearest(&entry.name(), &[self.name], |name| name).is_some()
    }

    /// A correct use of the key, with its sample value.
    pub(super) fn usage(self) -> String {
        let Self { name, kind, sample } = self;
        match kind {
            ValueKind::Flag | ValueKind::Switch => name.to_owned(),
            ValueKind::List => format!("{name}({sample})"),
            ValueKind::String => format!("{name} = \"{sample}\""),
            ValueKind::Number | ValueKind::Name | ValueKind::Any => format!("{name} = {sample}"),
        }
    }

    /// Whether `value` has the syntax that the key takes: nothing, `(..)` or `= ..`.
    pub(super) fn accepts_syntax_of(self, value: &Value) -> bool {
        match self.kind {
            ValueKind::Flag => matches!(value, Value::Flag),
            ValueKind::Switch => matches!(value, Value::Flag | Value::Expr(_)),
            ValueKind::List => matches!(value, Value::List(_)),
            ValueKind::Number | ValueKind::String | ValueKind::Name | ValueKind::Any => {
                matches!(value, Value::Expr(_))
            }
        }
    }

    /// Reports that `entry` gives the key the wrong kind of value.
    pub(super) fn refuse_value(self, entry: &Entry, checklist: &mut Checklist) {
        let expected = match self.kind {
            ValueKind::Flag => "no value",
            ValueKind::Switch => "no value, or `false`",
            ValueKind::List => "keys in parentheses",
            ValueKind::Number => "a number",
            ValueKind::String => "a string",
            ValueKind::Name => "a name",
            ValueKind::Any => "a value",
        };
        let corrected = self.corrected(&entry.value);
        checklist.error(
            entry.location(),
            format!("`{self}` takes {expected}\nhelp: write `{corrected}`"),
        );
    }

    /// A correct use of the key. Where only the quotes or the `=` are wrong, it keeps the value.
    fn corrected(self, value: &Value) -> String {
        let written = match value {
            Value::Expr(expr) => source_text(expr),
            Value::List(tokens) => source_text(tokens),
            Value::Flag | Value::Invalid => return self.usage(),
        };
        let unquoted = written.trim_matches('"');
        match self.kind {
            ValueKind::Switch if unquoted == "false" => format!("{self} = false"),
            ValueKind::Number if unquoted.parse::<i64>().is_ok() => format!("{self} = {unquoted}"),
            ValueKind::String if written.starts_with('"') => format!("{self} = {written}"),
            ValueKind::Any if !written.is_empty() => format!("{self} = {written}"),
            _ => self.usage(),
        }
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;
    use quote::quote;

    use super::*;
    use crate::syntax::parse_entries;

    const MAX: Key = Key::number("max", "100");
    const TITLE: Key = Key::string("title", "My tool");

    fn corrected(key: Key, entry: TokenStream) -> String {
        key.corrected(&parse_entries(entry)[0].value)
    }

    #[test]
    fn a_correction_keeps_a_value_that_fits() {
        assert_eq!(corrected(MAX, quote!(max = "5")), "max = 5");
        assert_eq!(corrected(MAX, quote!(max(5))), "max = 5");
        assert_eq!(corrected(TITLE, quote!(title("Find"))), r#"title = "Find""#);
        assert_eq!(corrected(Key::any("default", "0"), quote!(default(A::B))), "default = A::B");
    }

    #[test]
    fn any_other_correction_shows_the_sample() {
        assert_eq!(corrected(MAX, quote!(max = "many")), "max = 100");
        assert_eq!(corrected(TITLE, quote!(title = 5)), r#"title = "My tool""#);
        assert_eq!(corrected(Key::flag("strict"), quote!(strict = true)), "strict");
        assert_eq!(corrected(Key::list("rate", "calls = 1"), quote!(rate)), "rate(calls = 1)");
    }
}
