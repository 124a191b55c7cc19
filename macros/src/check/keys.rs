//! Matches the entries of an attribute to the keys that it accepts, and reads their values.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, LitStr, Meta};

use super::choice::Choice;
use super::key::Key;
use super::typo;
use crate::checklist::Checklist;
use crate::syntax::attribute::AttributeName;
use crate::syntax::{
    Entry, Located, Location, Value, as_string, parse_entries, source_text, ungroup_expr,
};

/// The keys that an author wrote in one pair of parentheses, each known and given once.
///
/// A key that was misspelt or has the wrong syntax is reported, and then kept with an invalid
/// value, so that it is not reported again as missing.
pub(super) struct Keys {
    /// Where a missing key is reported.
    pub location: Location,
    written: Vec<WrittenKey>,
}

struct WrittenKey {
    key: Key,
    entry: Entry,
}

impl Keys {
    pub(super) fn empty(location: Location) -> Self {
        Self { location, written: Vec::new() }
    }

    #[cfg(test)]
    pub(super) fn parse(tokens: TokenStream, known: &[Key], checklist: &mut Checklist) -> Self {
        let mut keys = Self::empty(Location::of(&tokens));
        keys.add_all(tokens, known, checklist);
        keys
    }

    /// Reads the entries of an attribute macro. Each of `fitted` stands in for the known key of its
    /// name, with a sample that suits this declaration.
    pub(super) fn from_entries(
        location: Location,
        entries: Vec<Entry>,
        known: &[Key],
        fitted: &[Key],
        checklist: &mut Checklist,
    ) -> Self {
        let fit = |key: &Key| *fitted.iter().find(|fitted| *fitted == key).unwrap_or(key);
        let known: Vec<_> = known.iter().map(fit).collect();
        let mut keys = Self::empty(location);
        keys.add_entries(entries, &known, checklist);
        keys
    }

    /// Counts `key` as written, because the help for `entry` will write it.
    pub(super) fn add_placeholder(&mut self, key: Key, mut entry: Entry) {
        entry.value = Value::Invalid;
        self.written.push(WrittenKey { key, entry });
    }

    /// Reads every `#[name(..)]` among `attributes`, as if they were one.
    pub(super) fn from_attributes(
        attributes: &[Attribute],
        name: AttributeName,
        known: &[Key],
        checklist: &mut Checklist,
    ) -> Self {
        let mut tokens = TokenStream::new();
        for attribute in name.find_all(attributes) {
            if let Meta::List(list) = &attribute.meta {
                let entries = &list.tokens;
                tokens.extend(quote!(#entries,));
            } else {
                let text = source_text(attribute);
                checklist.error(
                    Location::of(attribute),
                    format!("`{name}` takes keys in parentheses\nhelp: remove `{text}`"),
                );
            }
        }
        let mut keys = Self::empty(Location::of(&name.find_list(attributes)));
        keys.add_all(tokens, known, checklist);
        keys
    }

    /// Reads the keys inside `key(..)`.
    pub(super) fn nested(
        &self,
        key: Key,
        known: &[Key],
        checklist: &mut Checklist,
    ) -> Option<Self> {
        let entry = self.entry(key)?;
        let Value::List(tokens) = &entry.value else {
            return None;
        };
        let mut keys = Self::empty(entry.location());
        keys.add_all(tokens.clone(), known, checklist);
        Some(keys)
    }

    fn add_all(&mut self, tokens: TokenStream, known: &[Key], checklist: &mut Checklist) {
        self.add_entries(parse_entries(tokens), known, checklist);
    }

    fn add_entries(&mut self, entries: Vec<Entry>, known: &[Key], checklist: &mut Checklist) {
        let mut unknown = Vec::new();
        for entry in entries {
            if entry.lacks_comma {
                let text = entry.text();
                checklist
                    .error(entry.location(), format!("a comma is missing\nhelp: write `{text},`"));
            }
            let name = entry.name();
            match known.iter().find(|key| key.name == name) {
                Some(key) if is_denied(*key, &entry) => refuse_denial(*key, &entry, checklist),
                Some(key) => self.add_known(*key, entry, checklist),
                None => unknown.push(entry),
            }
        }
        // These go last, so that none is taken for a misspelling of a key that is there.
        for entry in unknown {
            match typo::nearest(&entry.name(), known, |key| key.name) {
                Some(key) if is_denied(*key, &entry) => refuse_denial(*key, &entry, checklist),
                Some(key) if !self.has(*key) => self.add_misspelt(*key, entry, checklist),
                _ => refuse_unknown(&entry, known, checklist),
            }
        }
    }

    fn add_known(&mut self, key: Key, mut entry: Entry, checklist: &mut Checklist) {
        if self.has(key) {
            let text = entry.text();
            checklist
                .error(entry.location(), format!("`{key}` is given twice\nhelp: remove `{text}`"));
            return;
        }
        if !key.accepts_syntax_of(&entry.value) {
            key.refuse_value(&entry, checklist);
            entry.value = Value::Invalid;
        }
        self.written.push(WrittenKey { key, entry });
    }

    fn add_misspelt(&mut self, key: Key, mut entry: Entry, checklist: &mut Checklist) {
        let name = entry.name();
        let message = |corrected: &str| format!("unknown key `{name}`\nhelp: write `{corrected}`");
        let has_right_syntax = key.accepts_syntax_of(&entry.value);
        if has_right_syntax {
            checklist.error(Location::of(&entry.key), message(key.name));
        } else {
            checklist.error(entry.location(), message(&key.usage()));
        }
        // What is inside a list can be checked without a second error at the same location.
        if !(has_right_syntax && matches!(entry.value, Value::List(_))) {
            entry.value = Value::Invalid;
        }
        self.written.push(WrittenKey { key, entry });
    }

    pub(super) fn entry(&self, key: Key) -> Option<&Entry> {
        self.written.iter().find(|written| written.key == key).map(|written| &written.entry)
    }

    /// Whether the key was written, with a valid value or not.
    pub(super) fn has(&self, key: Key) -> bool {
        self.entry(key).is_some()
    }

    /// The expression of `key = ..`.
    pub(super) fn expr(&self, key: Key) -> Option<Located<&Expr>> {
        let entry = self.entry(key)?;
        let Value::Expr(expr) = &entry.value else {
            return None;
        };
        Some(Located { value: expr, location: entry.location() })
    }

    /// The expression of `key = ..`, converted. One that `convert` does not take is reported.
    pub(super) fn value<'a, T>(
        &'a self,
        key: Key,
        convert: impl FnOnce(&'a Expr) -> Option<T>,
        checklist: &mut Checklist,
    ) -> Option<Located<T>> {
        let expr = self.expr(key)?;
        let Some(value) = convert(expr.value) else {
            key.refuse_value(self.entry(key)?, checklist);
            return None;
        };
        Some(Located { value, location: expr.location })
    }

    /// The string literal of `key = ".."`.
    pub(super) fn string(&self, key: Key, checklist: &mut Checklist) -> Option<Located<&LitStr>> {
        self.value(key, as_string, checklist)
    }

    /// Whether the switch `key` is on, if it is written. One with a wrong value counts as off.
    pub(super) fn switch(&self, key: Key, checklist: &mut Checklist) -> Option<bool> {
        let entry = self.entry(key)?;
        let is_on = entry.as_bool();
        if is_on.is_none() && matches!(entry.value, Value::Expr(_)) {
            key.refuse_value(entry, checklist);
        }
        Some(is_on == Some(true))
    }

    /// The variant that `key = word` chooses.
    pub(super) fn chosen_value<T: Choice>(&self, key: Key, checklist: &mut Checklist) -> Option<T> {
        let expr = self.expr(key)?;
        let word = source_text(ungroup_expr(expr.value));
        let choice = T::from_word(&word);
        if choice.is_none() {
            let words = T::all_words();
            let nearest = T::nearest(word.trim_matches('"')).unwrap_or(T::ALL[0]).word();
            checklist.error(
                expr.location,
                format!("`{key}` is one of {words}\nhelp: write `{key} = {nearest}`"),
            );
        }
        choice
    }

    /// The variant that a flag chooses. Of several such flags, all but the first are reported.
    pub(super) fn chosen_flag<T: Choice>(&self, checklist: &mut Checklist) -> Option<T> {
        let mut flags = self.written.iter().filter(|flag| T::from_word(flag.key.name).is_some());
        let first = flags.next()?.key;
        for WrittenKey { key, entry } in flags {
            checklist.error(
                entry.location(),
                format!("`{key}` contradicts `{first}`\nhelp: remove `{key}`"),
            );
        }
        T::from_word(first.name)
    }

    /// Reports `key` if it is absent.
    pub(super) fn require(&self, key: Key, reason: &str, checklist: &mut Checklist) {
        self.require_as(key, &key.usage(), reason, checklist);
    }

    /// Reports `key` if it is absent, and suggests `usage` in place of the key's own sample.
    pub(super) fn require_as(
        &self,
        key: Key,
        usage: &str,
        reason: &str,
        checklist: &mut Checklist,
    ) {
        if !self.has(key) {
            checklist.error(
                self.location,
                format!("`{key}` is missing: {reason}\nhelp: add `{usage}` inside the parentheses"),
            );
        }
    }

    /// Reports `key` if it is present.
    pub(super) fn forbid(&self, key: Key, reason: &str, checklist: &mut Checklist) {
        if let Some(entry) = self.entry(key) {
            let text = entry.text();
            checklist.error(
                entry.location(),
                format!("`{key}` has no use here: {reason}\nhelp: remove `{text}`"),
            );
        }
    }
}

/// Whether `entry` says the opposite of the flag `key`, as `strict = false` and `not_strict` do.
fn is_denied(key: Key, entry: &Entry) -> bool {
    let name = entry.name().to_lowercase();
    let has_prefix = |prefix: &&str| name.starts_with(prefix) && !key.name.starts_with(prefix);
    let is_false = entry.as_bool() == Some(false);
    let is_negated = ["no", "un", "open"].iter().any(has_prefix);
    if key.is_switch() { is_negated } else { key.is_flag() && (is_false || is_negated) }
}

fn refuse_denial(key: Key, entry: &Entry, checklist: &mut Checklist) {
    let text = entry.text();
    checklist.error(
        entry.location(),
        format!("`{key}` holds only where it is written\nhelp: remove `{text}`"),
    );
}

fn refuse_unknown(entry: &Entry, known: &[Key], checklist: &mut Checklist) {
    let text = entry.text();
    let names: Vec<_> = known.iter().map(|key| key.name).collect();
    let names = names.join(", ");
    checklist.error(
        entry.location(),
        format!("`{text}` means nothing here\nhelp: remove `{text}`\nnote: the keys are {names}"),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALLS: Key = Key::number("calls", "60");
    const RATE: Key = Key::list("rate", "calls = 60");

    #[test]
    fn a_misspelt_key_is_not_also_missing() {
        let mut checklist = Checklist::default();
        let keys = Keys::parse(quote!(cals = 5), &[CALLS], &mut checklist);
        keys.require(CALLS, "how many?", &mut checklist);
        assert_eq!(checklist.help_lines(), ["write `calls`"]);
        assert!(keys.expr(CALLS).is_none());
    }

    #[test]
    fn a_word_is_no_misspelling_of_a_key_that_follows_it() {
        let mut checklist = Checklist::default();
        let keys = Keys::parse(quote!(cals = 5, calls = 6), &[CALLS], &mut checklist);
        assert_eq!(checklist.help_lines(), ["remove `cals = 5`"]);
        assert_eq!(source_text(keys.expr(CALLS).unwrap().value), "6");
    }

    #[test]
    fn the_first_of_two_values_counts() {
        let mut checklist = Checklist::default();
        let keys = Keys::parse(quote!(calls = 5, calls = 6), &[CALLS], &mut checklist);
        assert_eq!(checklist.help_lines(), ["remove `calls = 6`"]);
        assert_eq!(source_text(keys.expr(CALLS).unwrap().value), "5");
    }

    #[test]
    fn the_inside_of_a_misspelt_list_is_still_checked() {
        let mut checklist = Checklist::default();
        let keys = Keys::parse(quote!(rates(calls(5))), &[RATE], &mut checklist);
        keys.nested(RATE, &[CALLS], &mut checklist);
        assert_eq!(checklist.help_lines(), ["write `rate`", "write `calls = 5`"]);
    }
}
