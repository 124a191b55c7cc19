//! Matching entries to the keys that an attribute knows.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::Parser;
use syn::{Attribute, Expr, Lit, LitStr, Meta, Path};

use crate::checklist::{Checklist, Place};
use crate::syntax::{Entry, Value, entries, source_text, ungroup};

/// The keys of one list, each as a right use of it: `strict`, `max = 100` or `each(..)`.
/// The example is the key's name, its form, and the `help:` line for a wrong use.
pub(super) type Examples = &'static [&'static str];

/// Entries whose keys are known and appear once. One that was reported is kept as `Unreadable`,
/// so that it is not reported again as missing.
#[derive(Default)]
pub(super) struct Keys {
    found: Vec<(&'static str, Entry)>,
}

impl Keys {
    pub(super) fn read(tokens: TokenStream, known: Examples, list: &mut Checklist) -> Self {
        let mut keys = Self { found: Vec::new() };
        let mut unknown = Vec::new();
        for mut entry in entries(tokens) {
            if entry.lacks_comma {
                let text = source_text(&entry.tokens);
                list.mistake(entry.place(), format!("a comma is missing\nhelp: write `{text},`"));
            }
            let word = entry.key.as_ref().map(Ident::to_string);
            let exact = |example: &&&str| Some(name(example)) == word.as_deref();
            let Some(&example) = known.iter().find(exact) else {
                unknown.push(entry);
                continue;
            };
            let key = name(example);
            if keys.has(key) {
                let text = source_text(&entry.tokens);
                list.mistake(
                    entry.place(),
                    format!("`{key}` is given twice\nhelp: remove `{text}`"),
                );
                continue;
            }
            if !has_form_of(&entry.value, example) {
                wrong_form(&entry, example, list);
                entry.value = Value::Unreadable;
            }
            keys.found.push((example, entry));
        }
        for entry in unknown {
            keys.report_unknown(entry, known, list);
        }
        keys
    }

    /// The entries of every `#[name(..)]` among `attributes`, as one list.
    pub(super) fn of_attributes(
        attributes: &[Attribute],
        name: &str,
        known: Examples,
        list: &mut Checklist,
    ) -> Self {
        let mut tokens = TokenStream::new();
        for attribute in attributes.iter().filter(|it| it.path().is_ident(name)) {
            match &attribute.meta {
                Meta::List(syn::MetaList { tokens: more, .. }) => tokens.extend(quote!(#more,)),
                _ => {
                    let text = source_text(attribute);
                    list.mistake(
                        Place::of(attribute),
                        format!("`{name}` takes keys in parentheses\nhelp: remove `{text}`"),
                    );
                }
            }
        }
        Self::read(tokens, known, list)
    }

    fn report_unknown(&mut self, mut entry: Entry, known: Examples, list: &mut Checklist) {
        let word = entry.key.as_ref().map(Ident::to_string).unwrap_or_default();
        let example = nearest(&word, known.iter().copied(), name);
        if let Some(example) = example.filter(|example| !self.has(name(example))) {
            let (place, instead) = match has_form_of(&entry.value, example) {
                true => (Place::of(&entry.key), name(example)),
                false => (entry.place(), example),
            };
            list.mistake(place, format!("unknown key `{word}`\nhelp: write `{instead}`"));
            // What is inside a list can be checked without a second error at the same place.
            if !matches!(entry.value, Value::List(_)) || instead == example {
                entry.value = Value::Unreadable;
            }
            self.found.push((example, entry));
            return;
        }
        let text = source_text(&entry.tokens);
        let keys: Vec<_> = known.iter().map(|example| name(example)).collect();
        let keys = keys.join(", ");
        list.mistake(
            entry.place(),
            format!(
                "`{text}` means nothing here\nhelp: remove `{text}`\nnote: the keys are {keys}"
            ),
        );
    }

    pub(super) fn get(&self, key: &str) -> Option<&Entry> {
        self.find(key).map(|(_, entry)| entry)
    }

    fn find(&self, key: &str) -> Option<&(&'static str, Entry)> {
        self.found.iter().find(|(example, _)| name(example) == key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(super) fn expr(&self, key: &str) -> Option<(&Expr, Place)> {
        let entry = self.get(key)?;
        match &entry.value {
            Value::Expr(expr) => Some((expr, entry.place())),
            _ => None,
        }
    }

    /// The value of `key`, if `read` takes it. If not, the help shows the key's example.
    pub(super) fn value<'a, T>(
        &'a self,
        key: &str,
        list: &mut Checklist,
        read: impl FnOnce(&'a Expr) -> Option<T>,
    ) -> Option<(T, Place)> {
        let (expr, place) = self.expr(key)?;
        let value = read(expr);
        if value.is_none() {
            let (example, entry) = self.find(key)?;
            wrong_form(entry, example, list);
        }
        Some((value?, place))
    }

    pub(super) fn text(&self, key: &str, list: &mut Checklist) -> Option<(LitStr, Place)> {
        self.value(key, list, |expr| match literal(expr)? {
            Lit::Str(text) => Some(text.clone()),
            _ => None,
        })
    }

    pub(super) fn nested(
        &self,
        key: &str,
        known: Examples,
        list: &mut Checklist,
    ) -> Option<(Self, Place)> {
        let entry = self.get(key)?;
        let Value::List(tokens) = &entry.value else {
            return None;
        };
        Some((Self::read(tokens.clone(), known, list), entry.place()))
    }

    /// The first of several flags that exclude each other.
    pub(super) fn one_of(&self, flags: &[&str], list: &mut Checklist) -> Option<&'static str> {
        let given = self.found.iter().map(|(example, entry)| (name(example), entry));
        let mut given = given.filter(|(flag, _)| flags.contains(flag));
        let (first, _) = given.next()?;
        for (flag, entry) in given {
            list.mistake(
                entry.place(),
                format!("`{flag}` contradicts `{first}`\nhelp: remove `{flag}`"),
            );
        }
        Some(first)
    }

    /// Reports `key` if it is absent from the list at `place`.
    pub(super) fn require(&self, example: &str, why: &str, place: Place, list: &mut Checklist) {
        let key = name(example);
        if !self.has(key) {
            list.mistake(
                place,
                format!("`{key}` is missing: {why}\nhelp: add `{example}` inside the parentheses"),
            );
        }
    }

    /// Reports `key` if it is present.
    pub(super) fn forbid(&self, key: &str, why: &str, list: &mut Checklist) {
        if let Some(entry) = self.get(key) {
            let text = source_text(&entry.tokens);
            list.mistake(
                entry.place(),
                format!("`{key}` has no use here: {why}\nhelp: remove `{text}`"),
            );
        }
    }

    /// The path of the runtime's hidden module, which `crate = path` moves.
    pub(super) fn private_module(&self, list: &mut Checklist) -> Option<TokenStream> {
        let (path, _) = self.value("crate", list, |expr| {
            let path = match ungroup(expr) {
                Expr::Path(path) => Path::parse_mod_style.parse2(quote!(#path)),
                _ => match literal(expr)? {
                    Lit::Str(text) => text.parse_with(Path::parse_mod_style),
                    _ => return None,
                },
            };
            path.ok().filter(|path| path.segments.iter().all(|segment| segment.ident != "Self"))
        })?;
        Some(quote!(#path::__private))
    }
}

pub(super) fn default_private_module() -> TokenStream {
    quote!(::failure_first::__private)
}

pub(super) fn literal(expr: &Expr) -> Option<&Lit> {
    match ungroup(expr) {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

/// The candidate whose name `word` is most likely a slip for.
pub(super) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
    name: fn(&str) -> &str,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = |candidate| {
        let name = name(candidate).to_lowercase();
        strsim::jaro_winkler(&word, &name).max(strsim::normalized_damerau_levenshtein(&word, &name))
    };
    let scored = candidates.map(|candidate| (likeness(candidate), candidate));
    let (score, candidate) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_slip = score >= 0.85 || strsim::damerau_levenshtein(&word, name(candidate)) <= 1;
    is_slip.then_some(candidate)
}

fn name(example: &str) -> &str {
    example.split([' ', '(']).next().unwrap_or(example)
}

fn has_form_of(value: &Value, example: &str) -> bool {
    let after_name = example[name(example).len()..].chars().next();
    matches!(
        (value, after_name),
        (Value::Flag, None) | (Value::Expr(_), Some(' ')) | (Value::List(_), Some('('))
    )
}

fn wrong_form(entry: &Entry, example: &str, list: &mut Checklist) {
    let key = name(example);
    let form = match &example.as_bytes()[key.len()..] {
        [] => "no value",
        [b'(', ..] => "keys in parentheses",
        _ if ["default", "example"].contains(&key) => "a value",
        [_, _, _, b'"', ..] => "a string",
        [_, _, _, b'0'..=b'9', ..] => "a number",
        _ => "a name",
    };
    // Where only the quotes or the `=` are wrong, the author's value is kept.
    let given = match &entry.value {
        Value::Expr(expr) => source_text(expr),
        Value::List(tokens) => source_text(tokens),
        Value::Flag | Value::Unreadable => String::new(),
    };
    let instead = match (form, given.trim_matches('"')) {
        ("a number", number) if number.parse::<i64>().is_ok() => format!("{key} = {number}"),
        ("a string", _) if given.starts_with('"') => format!("{key} = {given}"),
        ("a value", _) if !given.is_empty() => format!("{key} = {given}"),
        _ => example.to_owned(),
    };
    list.mistake(entry.place(), format!("`{key}` takes {form}\nhelp: write `{instead}`"));
}

/// The first `#[name(..)]` that has its parentheses.
pub(super) fn find_list<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| matches!(&it.meta, Meta::List(list) if list.path.is_ident(name)))
}
