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
use super::schemars::{Constraints, Sides};
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{Entry, Located, Location, as_literal, as_string, source_text};

const MIN: Key = Key::number("min", "0");
const MAX: Key = Key::number("max", "100");
pub(super) const MIN_LEN: Key = Key::number("min_len", "1");
pub(super) const MAX_LEN: Key = Key::number("max_len", "200");
const MIN_ITEMS: Key = Key::number("min_items", "0");
const MAX_ITEMS: Key = Key::number("max_items", "50");
const MAX_BYTES: Key = Key::number("max_bytes", "4_000");
const PATTERN: Key = Key::string("pattern", "^[a-z]+$");
const OR_INTEGER: Key = Key::flag("or_integer");
const EACH: Key = Key::list("each", "");
const MAP_KEYS: Key = Key::list("keys", "");
pub(super) const DEFAULT: Key = Key::any("default", "0");
pub(super) const EXAMPLE: Key = Key::any("example", "0");
pub(super) const SECRET: Key = Key::flag("secret");
pub(super) const BOUNDS_KEYS: &[Key] = &[
    MIN, MAX, MIN_LEN, MAX_LEN, MIN_ITEMS, MAX_ITEMS, MAX_BYTES, PATTERN, OR_INTEGER, EACH,
    MAP_KEYS, DEFAULT, EXAMPLE, SECRET,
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
    pub or_integer: bool,
    /// From schemars, for a side that is not written. The type decides which of the two applies.
    pub range: Sides,
    pub length: Sides,
    pub format: Option<String>,
    pub each: Option<Box<Bounds>>,
    pub map_keys: Option<Box<Bounds>>,
    /// The entry `max_bytes = ..`, as it is written.
    pub max_bytes: Option<Located<String>>,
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
pub(super) enum Step {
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
    /// Asserts that the top level has every key that its type needs, if `is_decodable` holds.
    /// Without a `#[bounds(..)]`, missing keys are reported at `field`.
    pub(super) fn assert_complete(
        &mut self,
        keys: &Keys,
        has_attribute: bool,
        field: Location,
        is_decodable: Assertion,
    ) {
        let location = if has_attribute { keys.location } else { field };
        let is_complete = Assertion::new(location, self.completeness(keys, &[], has_attribute));
        self.checklist.assert_deferrable(is_complete.after(is_decodable));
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

    /// Reads the level at `path`, and those inside it. `schemars` is what that asks of this level.
    pub(super) fn level(&mut self, keys: &Keys, schemars: &Constraints, path: &[Step]) -> Bounds {
        let has_lower = LOWER_BOUNDS.iter().any(|bound| keys.has(bound.key));
        let has_upper = UPPER_BOUNDS.iter().any(|bound| keys.has(bound.key));
        let unwritten = |sides: &Sides| Sides {
            min: sides.min.clone().filter(|_| !has_lower),
            max: sides.max.clone().filter(|_| !has_upper),
        };
        if let Some(entry) = keys.entry(OR_INTEGER) {
            self.assert_text_key(entry, path);
        }
        Bounds {
            min: self.bound(keys, LOWER_BOUNDS, path),
            max: self.bound(keys, UPPER_BOUNDS, path),
            pattern: if keys.has(PATTERN) {
                self.pattern(keys, path)
            } else {
                self.regex(schemars)
            },
            or_integer: keys.has(OR_INTEGER),
            range: unwritten(&schemars.range),
            length: unwritten(&schemars.length),
            format: schemars.format.clone(),
            each: self.nested_level(keys, Step::Each, schemars.inner.as_deref(), path),
            map_keys: self.nested_level(keys, Step::MapKeys, None, path),
            max_bytes: keys
                .entry(MAX_BYTES)
                .map(|entry| Located { value: entry.text(), location: entry.location() }),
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
        self.assert_text_key(keys.entry(PATTERN)?, path);
        Some(literal.clone())
    }

    /// The pattern of schemars' `regex(..)`, if it can be enforced.
    fn regex(&mut self, schemars: &Constraints) -> Option<LitStr> {
        let Located { value: expr, location } = schemars.regex.as_ref()?;
        let pattern =
            as_string(expr).filter(|pattern| regex_lite::Regex::new(&pattern.value()).is_ok());
        if pattern.is_none() {
            self.checklist.warn(
                *location,
                "this pattern is neither enforced nor shown: it must be a string literal, without \
                 look-around or \\p classes\n\
                 help: add `#[bounds(pattern = \"..\")]` with such a pattern\n\
                 note: to do without one, say the rule in the doc comment, and write pattern = \"\"",
            );
        }
        pattern.cloned()
    }

    fn assert_text_key(&mut self, entry: &Entry, path: &[Step]) {
        let level = self.level_arguments(path);
        let key = entry.name();
        let text = entry.text();
        self.assert(entry.location(), quote!(check_text_key(#level, #key, #text)));
    }

    /// The bounds inside `each(..)` or `keys(..)`, if that or schemars' `inner(..)` is written.
    fn nested_level(
        &mut self,
        outer: &Keys,
        step: Step,
        schemars: Option<&Constraints>,
        outer_path: &[Step],
    ) -> Option<Box<Bounds>> {
        let key = match step {
            Step::Each => EACH,
            Step::MapKeys => MAP_KEYS,
        };
        let path = [outer_path, &[step]].concat();
        let Some(entry) = outer.entry(key) else {
            return Some(Box::new(self.level(&Keys::empty(outer.location), schemars?, &path)));
        };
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

        let level = self.level_arguments(&path);
        let text = entry.text();
        self.assert(keys.location, quote!(check_level_exists(#level, #text)));
        self.assert(keys.location, self.completeness(&keys, &path, true));
        Some(Box::new(self.level(&keys, schemars.unwrap_or(&Constraints::default()), &path)))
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
pub(super) fn as_possible_number(expr: &Expr) -> Option<&Expr> {
    matches!(as_literal(expr), None | Some(Lit::Int(_) | Lit::Float(_))).then_some(expr)
}
