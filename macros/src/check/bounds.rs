//! `#[bounds(..)]`: which values a parameter or a field accepts.
//!
//! Only the compiler can see through a type alias, so it decides which keys a field needs. This
//! module reads what is written, and emits an assertion for each part.
//!
//! Bounds have levels: the attribute itself is the top one, and each `each(..)` or `keys(..)` opens
//! another. An assertion names its level by the path of steps that leads there.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Expr, Lit, LitStr};

use super::RuntimePath;
use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Located, Location, as_literal, source_text};

const MIN: Key = Key::number("min", "0");
const MAX: Key = Key::number("max", "100");
const MIN_LEN: Key = Key::number("min_len", "1");
const MAX_LEN: Key = Key::number("max_len", "200");
const MIN_ITEMS: Key = Key::number("min_items", "0");
const MAX_ITEMS: Key = Key::number("max_items", "50");
const MAX_BYTES: Key = Key::number("max_bytes", "4_000");
const PATTERN: Key = Key::string("pattern", "^[a-z]+$");
const EACH: Key = Key::list("each", "");
const MAP_KEYS: Key = Key::list("keys", "");
pub(super) const DEFAULT: Key = Key::any("default", "0");
pub(super) const EXAMPLE: Key = Key::any("example", "0");
pub(super) const SECRET: Key = Key::flag("secret");
pub(super) const BOUNDS_KEYS: &[Key] = &[
    MIN, MAX, MIN_LEN, MAX_LEN, MIN_ITEMS, MAX_ITEMS, MAX_BYTES, PATTERN, EACH, MAP_KEYS, DEFAULT,
    EXAMPLE, SECRET,
];

/// A key that sets a lower or an upper bound, and its variant of the runtime's `BoundKey`.
struct BoundKey {
    key: Key,
    variant: &'static str,
}

const LOWER_BOUNDS: &[BoundKey] = &[
    BoundKey { key: MIN, variant: "Min" },
    BoundKey { key: MIN_LEN, variant: "MinLen" },
    BoundKey { key: MIN_ITEMS, variant: "MinItems" },
];
const UPPER_BOUNDS: &[BoundKey] = &[
    BoundKey { key: MAX, variant: "Max" },
    BoundKey { key: MAX_LEN, variant: "MaxLen" },
    BoundKey { key: MAX_ITEMS, variant: "MaxItems" },
    BoundKey { key: MAX_BYTES, variant: "MaxBytes" },
];

/// As deep as a server lets arguments nest.
const MAX_DEPTH: usize = 32;

/// The bounds of one level.
pub(crate) struct Bounds {
    /// The value of `min`, `min_len` or `min_items`. Its unit follows from the type.
    pub min: Option<Expr>,
    /// The value of `max`, `max_len`, `max_items` or `max_bytes`.
    pub max: Option<Expr>,
    pub pattern: Option<LitStr>,
    pub each: Option<Box<Bounds>>,
    pub map_keys: Option<Box<Bounds>>,
    written: Vec<Key>,
}

/// What kind of type the keys were written for. After an error, more than one may hold.
impl Bounds {
    pub(crate) fn is_for_number(&self) -> bool {
        self.has_any(&[MIN, MAX])
    }

    pub(crate) fn is_for_text(&self) -> bool {
        self.has_any(&[MIN_LEN, MAX_LEN])
    }

    pub(crate) fn is_for_collection(&self) -> bool {
        self.has_any(&[MIN_ITEMS, MAX_ITEMS, EACH, MAP_KEYS])
    }

    /// Whether this level or one inside it is for a type that only serde can decode.
    pub(crate) fn has_opaque_level(&self) -> bool {
        self.has_any(&[MAX_BYTES])
            || self.each.as_deref().is_some_and(Self::has_opaque_level)
            || self.map_keys.as_deref().is_some_and(Self::has_opaque_level)
    }

    fn has_any(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.written.contains(key))
    }
}

/// The way from one level to the next.
#[derive(Clone, Copy)]
enum Step {
    Each,
    MapKeys,
}

/// Reads the bounds of one field.
pub(super) struct BoundsReader<'a> {
    /// The name of the constant that describes the field.
    pub constant: &'a Ident,
    pub runtime: &'a RuntimePath,
    pub checklist: &'a mut Checklist,
}

impl BoundsReader<'_> {
    /// Reads every level. Without a `#[bounds(..)]`, missing keys are reported at `field`.
    pub(super) fn read(&mut self, keys: &Keys, has_attribute: bool, field: Location) -> Bounds {
        let constant = self.constant;
        let is_decodable = Assertion::new(field, quote!(check_decodable(&#constant)));
        let location = if has_attribute { keys.location } else { field };
        let is_complete = Assertion::new(location, self.completeness(keys, &[], has_attribute));
        self.checklist.assert_deferrable(is_complete.after(is_decodable));
        self.level(keys, &[])
    }

    /// The value of `default` or `example`, with an assertion that calls `function` on it.
    pub(super) fn field_value(
        &mut self,
        keys: &Keys,
        key: Key,
        function: &TokenStream,
    ) -> Option<Located<Expr>> {
        let Located { value: expr, location } = keys.expr(key)?;
        let constant = self.constant;
        let text = source_text(expr);
        self.assert(location, quote!(#function(&#constant, #text)));
        Some(Located { value: expr.clone(), location })
    }

    fn level(&mut self, keys: &Keys, path: &[Step]) -> Bounds {
        Bounds {
            min: self.bound(keys, LOWER_BOUNDS, path),
            max: self.bound(keys, UPPER_BOUNDS, path),
            pattern: self.pattern(keys, path),
            each: self.nested_level(keys, Step::Each, path),
            map_keys: self.nested_level(keys, Step::MapKeys, path),
            written: BOUNDS_KEYS.iter().copied().filter(|key| keys.has(*key)).collect(),
        }
    }

    /// The call which checks that a level has every key that its type needs.
    fn completeness(&self, keys: &Keys, path: &[Step], has_parentheses: bool) -> TokenStream {
        let runtime = self.runtime;
        let level = self.level_arguments(path);
        let has_lower = LOWER_BOUNDS.iter().any(|bound| keys.has(bound.key));
        let has_upper = UPPER_BOUNDS.iter().any(|bound| keys.has(bound.key));
        let has_each = keys.has(EACH);
        let has_map_keys = keys.has(MAP_KEYS);
        quote! {
            check_bounds_complete(#level, #runtime::checklist::Written {
                parentheses: #has_parentheses,
                lower: #has_lower,
                upper: #has_upper,
                each: #has_each,
                map_keys: #has_map_keys,
            })
        }
    }

    /// The value of whichever of `candidates` is written. If several are, it is unknown which one
    /// is meant, so none counts.
    fn bound(&mut self, keys: &Keys, candidates: &[BoundKey], path: &[Step]) -> Option<Expr> {
        let is_alone = candidates.iter().filter(|bound| keys.has(bound.key)).count() == 1;
        let mut value = None;
        for bound in candidates {
            let Some(expr) = keys.value(bound.key, as_possible_number, self.checklist) else {
                continue;
            };
            let runtime = self.runtime;
            let level = self.level_arguments(path);
            let variant = format_ident!("{}", bound.variant);
            let key = quote!(#runtime::checklist::BoundKey::#variant);
            let text = source_text(expr.value);
            self.assert(expr.location, quote!(check_bound(#level, #key, #text, #is_alone)));
            if is_alone {
                value = Some(expr.value.clone());
            }
        }
        value
    }

    fn pattern(&mut self, keys: &Keys, path: &[Step]) -> Option<LitStr> {
        let Located { value: literal, location } = keys.string(PATTERN, self.checklist)?;
        let pattern = literal.value();
        if let Err(error) = regex_lite::Regex::new(&pattern) {
            let escaped = regex_lite::escape(&pattern);
            self.checklist.error(
                location,
                format!(
                    "`pattern` is not a regular expression: {error}\n\
                     help: write `pattern = {escaped:?}`\n\
                     note: that matches the text itself; look-around and \\p classes are not supported"
                ),
            );
            return None;
        }
        let level = self.level_arguments(path);
        let text = source_text(literal);
        self.assert(location, quote!(check_pattern(#level, #text)));
        Some(literal.clone())
    }

    /// The bounds inside `each(..)` or `keys(..)`, if that is written.
    fn nested_level(
        &mut self,
        outer: &Keys,
        step: Step,
        outer_path: &[Step],
    ) -> Option<Box<Bounds>> {
        let key = match step {
            Step::Each => EACH,
            Step::MapKeys => MAP_KEYS,
        };
        let entry = outer.entry(key)?;
        if outer_path.len() == MAX_DEPTH {
            outer.forbid(key, "arguments cannot nest this deep", self.checklist);
            return None;
        }
        // The help for an invalid entry opens empty parentheses, so what those lack is told too.
        let keys = outer.nested(key, BOUNDS_KEYS, self.checklist);
        let keys = keys.unwrap_or_else(|| Keys::empty(entry.location()));
        for top_level_key in [DEFAULT, EXAMPLE, SECRET] {
            keys.forbid(top_level_key, "it belongs to the whole parameter", self.checklist);
        }

        let path = [outer_path, &[step]].concat();
        let level = self.level_arguments(&path);
        let text = entry.text();
        self.assert(keys.location, quote!(check_level_exists(#level, #text)));
        self.assert(keys.location, self.completeness(&keys, &path, true));
        Some(Box::new(self.level(&keys, &path)))
    }

    /// The two arguments by which the runtime finds a level: the field, and the path.
    fn level_arguments(&self, path: &[Step]) -> TokenStream {
        let Self { constant, runtime, .. } = self;
        let steps = path.iter().map(|step| match step {
            Step::Each => quote!(#runtime::checklist::Step::Each),
            Step::MapKeys => quote!(#runtime::checklist::Step::MapKeys),
        });
        quote!(&#constant, &[#(#steps),*])
    }

    fn assert(&mut self, location: Location, call: TokenStream) {
        self.checklist.assert_deferrable(Assertion::new(location, call));
    }
}

/// The expression, unless it is a literal of another type.
fn as_possible_number(expr: &Expr) -> Option<&Expr> {
    matches!(as_literal(expr), None | Some(Lit::Int(_) | Lit::Float(_))).then_some(expr)
}
