//! The `#[schemars(..)]` attributes of a field, which stand in for a doc comment and for bounds.
//!
//! Its other keys only describe, and what is malformed is for the derive of `JsonSchema` to report.

use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprAssign, Token, Type};

use crate::syntax::attribute::SCHEMARS;
use crate::syntax::{Entry, Located, Value, as_string, parse_entries};

#[derive(Default)]
pub(super) struct SchemarsAttributes {
    pub description: Option<Expr>,
    /// The type whose schema stands for the field's own.
    pub with: Option<Type>,
    pub constraints: Constraints,
}

/// What is asked of one level of a value.
#[derive(Default)]
pub(super) struct Constraints {
    pub range: Sides,
    pub length: Sides,
    pub regex: Option<Located<Expr>>,
    /// The name of a format, such as `date-time`.
    pub format: Option<String>,
    /// For the items of a list.
    pub inner: Option<Box<Constraints>>,
}

/// A lower and an upper bound.
#[derive(Clone, Default)]
pub(crate) struct Sides {
    pub min: Option<Expr>,
    pub max: Option<Expr>,
}

impl SchemarsAttributes {
    pub(super) fn read(attributes: &[Attribute]) -> Self {
        let entries = SCHEMARS.entries(attributes);
        let with = expr(&entries, "with");
        Self {
            description: expr(&entries, "description"),
            with: with.and_then(|with| as_string(&with)?.parse().ok()),
            constraints: Constraints::read(&entries),
        }
    }
}

impl Constraints {
    fn read(entries: &[Entry]) -> Self {
        let inner = list(entries, "inner");
        Self {
            range: Sides::read(&list(entries, "range")),
            length: Sides::read(&list(entries, "length")),
            regex: entries.iter().find_map(regex),
            format: entries.iter().find_map(format),
            inner: (!inner.is_empty()).then(|| Box::new(Self::read(&inner))),
        }
    }
}

impl Sides {
    fn read(entries: &[Entry]) -> Self {
        // schemars also takes an expression in quotes.
        let side = |key| {
            let side = expr(entries, key).or_else(|| expr(entries, "equal"))?;
            as_string(&side).map_or(Some(side.clone()), |quoted| quoted.parse().ok())
        };
        Self { min: side("min"), max: side("max") }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min.is_none() && self.max.is_none()
    }
}

/// The expression of `regex(pattern = ..)` or of `pattern(..)`.
fn regex(entry: &Entry) -> Option<Located<Expr>> {
    let Value::List(tokens) = &entry.value else { return None };
    let value = match entry.name().as_str() {
        "regex" => expr(&parse_entries(tokens.clone()), "pattern")?,
        "pattern" => syn::parse2(tokens.clone()).ok()?,
        _ => return None,
    };
    Some(Located { value, location: entry.location() })
}

/// The format of a flag such as `url`, or of `extend("format" = "..")`.
fn format(entry: &Entry) -> Option<String> {
    match (entry.name().as_str(), &entry.value) {
        ("url", Value::Flag) => Some("uri".into()),
        (name @ ("email" | "ip" | "ipv4" | "ipv6"), Value::Flag) => Some(name.into()),
        ("extend", Value::List(tokens)) => {
            let parser = Punctuated::<ExprAssign, Token![,]>::parse_terminated;
            let keywords = parser.parse2(tokens.clone()).ok()?;
            let is_format = |key: &Expr| as_string(key).is_some_and(|key| key.value() == "format");
            let keyword = keywords.iter().find(|keyword| is_format(&keyword.left))?;
            Some(as_string(&keyword.right)?.value())
        }
        _ => None,
    }
}

fn expr(entries: &[Entry], key: &str) -> Option<Expr> {
    match &entries.iter().find(|entry| entry.name() == key)?.value {
        Value::Expr(expr) => Some((**expr).clone()),
        _ => None,
    }
}

fn list(entries: &[Entry], key: &str) -> Vec<Entry> {
    match entries.iter().find(|entry| entry.name() == key).map(|entry| &entry.value) {
        Some(Value::List(tokens)) => parse_entries(tokens.clone()),
        _ => Vec::new(),
    }
}
