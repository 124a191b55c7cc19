//! `#[bounds(..)]`. Which keys a type needs is a question for the compiler, as only it can see
//! through an alias.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Expr, Lit, LitStr};

use super::keys::{Examples, Keys, literal};
use crate::checklist::{Checklist, Place, Question};
use crate::syntax::source_text;

pub(super) const KEYS: Examples = &[
    "min = 0",
    "max = 100",
    "min_len = 1",
    "max_len = 200",
    "min_items = 0",
    "max_items = 50",
    "max_bytes = 4_000",
    "pattern = \"^[a-z]+$\"",
    "each()",
    "keys()",
    "default = 0",
    "example = 0",
    "secret",
];

const LOWER: [&str; 3] = ["min", "min_len", "min_items"];
const UPPER: [&str; 4] = ["max", "max_len", "max_items", "max_bytes"];

/// As deep as a server lets arguments nest.
const MAX_DEPTH: usize = 32;

/// The limits of one level. A limit's unit follows from the type, so only its value is kept.
#[derive(Default)]
pub(crate) struct Bounds {
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub pattern: Option<LitStr>,
    pub each: Option<Box<Bounds>>,
    pub keys: Option<Box<Bounds>>,
    pub is_number: bool,
    pub is_text: bool,
    pub is_collection: bool,
    pub is_opaque: bool,
}

/// The field whose bounds are being read, and where to put what comes up.
pub(super) struct Reader<'a> {
    pub constant: &'a Ident,
    pub questions: &'a mut Vec<Question>,
    pub list: &'a mut Checklist,
}

impl Reader<'_> {
    /// `path` leads from the field to this level: `e` for `each(..)`, `k` for `keys(..)`.
    /// `place` is the level's parentheses, or the field if it has none.
    pub(super) fn level(&mut self, keys: &Keys, path: &str, place: Place, written: bool) -> Bounds {
        let [lower, upper] = [&LOWER[..], &UPPER].map(|side| side.iter().any(|key| keys.has(key)));
        let [each, map_keys] = ["each", "keys"].map(|key| keys.has(key));
        self.ask(place, "bounded", path, quote!(#written, #lower, #upper, #each, #map_keys));

        let has_any = |names: &[&str]| names.iter().any(|key| keys.has(key));
        Bounds {
            min: self.limit(keys, &LOWER, path),
            max: self.limit(keys, &UPPER, path),
            pattern: self.pattern(keys, path),
            each: self.inner(keys, "each", path),
            keys: self.inner(keys, "keys", path),
            is_number: has_any(&["min", "max"]),
            is_text: has_any(&["min_len", "max_len"]),
            is_collection: has_any(&["min_items", "max_items", "each", "keys"]),
            is_opaque: keys.has("max_bytes"),
        }
    }

    fn limit(&mut self, keys: &Keys, side: &[&str], path: &str) -> Option<Expr> {
        let given: Vec<_> = side.iter().copied().filter(|key| keys.has(key)).collect();
        let mut value = None;
        for key in &given {
            let may_be_number =
                |expr: &Expr| matches!(literal(expr), None | Some(Lit::Int(_) | Lit::Float(_)));
            let read = keys.value(key, self.list, |expr| may_be_number(expr).then_some(expr));
            let Some((expr, place)) = read else { continue };
            let (text, alone) = (source_text(expr), given.len() == 1);
            self.ask(place, "limit", path, quote!(#key, #text, #alone));
            // With rivals, it is unknown which value is meant, so none is held against the rest.
            value = alone.then(|| expr.clone());
        }
        value
    }

    fn pattern(&mut self, keys: &Keys, path: &str) -> Option<LitStr> {
        let (pattern, place) = keys.text("pattern", self.list)?;
        let source = pattern.value();
        if let Err(error) = regex_lite::Regex::new(&source) {
            let escaped = regex_lite::escape(&source);
            self.list.mistake(
                place,
                format!(
                    "`pattern` is not a regular expression: {error}\n\
                     help: write `pattern = {escaped:?}`\n\
                     note: that matches the text itself; look-around and \\p classes are not supported"
                ),
            );
            return None;
        }
        let text = source_text(&pattern);
        self.ask(place, "pattern", path, quote!(#text));
        Some(pattern)
    }

    fn inner(&mut self, keys: &Keys, key: &str, path: &str) -> Option<Box<Bounds>> {
        if path.len() == MAX_DEPTH {
            keys.forbid(key, "arguments cannot nest this deep", self.list);
            return None;
        }
        // The help for a wrong form opens empty parentheses, so what they will lack is told too.
        let place = keys.get(key)?.place();
        let inner = keys.nested(key, KEYS, self.list).map(|(inner, _)| inner).unwrap_or_default();
        for outer_key in ["default", "example", "secret"] {
            inner.forbid(outer_key, "it belongs to the whole parameter", self.list);
        }
        let text = source_text(&keys.get(key)?.tokens);
        let path = format!("{path}{}", &key[..1]);
        self.ask(place, "inner", &path, quote!(#text));
        Some(Box::new(self.level(&inner, &path, place, true)))
    }

    fn ask(&mut self, place: Place, function: &'static str, path: &str, more: TokenStream) {
        let constant = self.constant;
        let arguments = quote!(&#constant, #path, #more);
        self.questions.push(Question::new(place, function, arguments));
    }
}
