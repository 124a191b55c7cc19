//! Durations such as `"2s"`, or any constant expression of the type `Duration`.

use std::fmt::{self, Display};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Expr;

use super::key::Key;
use super::keys::Keys;
use crate::checklist::{Assertion, Checklist};
use crate::syntax::{as_literal, as_string, source_text};

pub(super) const SECOND: u64 = 1_000;
pub(super) const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// The units that an author may write, longest first.
const UNITS: [(&str, u64); 4] = [("h", HOUR), ("m", MINUTE), ("s", SECOND), ("ms", 1)];

/// As tokens, it is an expression of the type `Duration`.
#[derive(Clone)]
pub(crate) enum Duration {
    Literal(Millis),
    /// Only the compiler knows how long it is.
    Constant(Box<Expr>),
}

impl Duration {
    pub(super) fn as_literal(&self) -> Option<Millis> {
        match self {
            Self::Literal(millis) => Some(*millis),
            Self::Constant(_) => None,
        }
    }
}

impl ToTokens for Duration {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Literal(Millis(millis)) => quote!(::core::time::Duration::from_millis(#millis)),
            // A wrong type then gives the same error at each use, which rustc shows once.
            Self::Constant(expr) => {
                quote!({ let __duration: ::core::time::Duration = #expr; __duration })
            }
        });
    }
}

/// A duration in milliseconds. It is displayed as an author would write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Millis(pub u64);

impl Millis {
    pub(super) const MIN: Self = Self(1);
    /// A year, which is far from the overflow of any clock.
    pub(super) const MAX: Self = Self(365 * DAY);

    /// Reads a whole number and a unit, such as `2s`.
    fn parse(text: &str) -> Option<Self> {
        let end_of_number = text.find(|character: char| !character.is_ascii_digit())?;
        let (number, unit) = text.split_at(end_of_number);
        let (_, scale) = UNITS.into_iter().find(|(name, _)| *name == unit)?;
        Self::in_range(number.parse::<u64>().ok()?.checked_mul(scale)?)
    }

    /// As [`parse`](Self::parse), but also finds what `1.5s`, `2 minutes` or `30` likely means.
    fn parse_leniently(text: &str) -> Option<Self> {
        let is_in_number = |character: char| character.is_ascii_digit() || character == '.';
        let end_of_number = text.find(|character| !is_in_number(character)).unwrap_or(text.len());
        let (number, unit) = text.split_at(end_of_number);
        let scale = match unit.trim().to_lowercase().as_str() {
            "ms" | "millis" | "milliseconds" => 1,
            "" | "s" | "sec" | "secs" | "second" | "seconds" => SECOND,
            "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
            "h" | "hr" | "hour" | "hours" => HOUR,
            "d" | "day" | "days" => DAY,
            _ => return None,
        };
        Self::in_range((number.parse::<f64>().ok()? * scale as f64).round() as u64)
    }

    fn in_range(millis: u64) -> Option<Self> {
        (Self::MIN..=Self::MAX).contains(&Self(millis)).then_some(Self(millis))
    }
}

impl Display for Millis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact_unit = UNITS.into_iter().find(|(_, scale)| self.0.is_multiple_of(*scale));
        let (unit, scale) = exact_unit.expect("every duration is a multiple of 1 ms");
        write!(formatter, "{}{unit}", self.0 / scale)
    }
}

/// The value of `key`. An invalid one is reported, and stands for what the `help:` line suggests:
/// the duration that was likely meant, or else `fallback`.
pub(super) fn duration(
    keys: &Keys,
    key: Key,
    fallback: Millis,
    checklist: &mut Checklist,
) -> Option<Duration> {
    let expr = keys.expr(key)?;
    if as_literal(expr.value).is_none() {
        let duration = Duration::Constant(Box::new(expr.value.clone()));
        let name = key.name;
        let suggestion = fallback.to_string();
        let call = quote!(check_duration(#name, #duration, #suggestion));
        checklist.assert_deferrable(Assertion::new(expr.location, call));
        return Some(duration);
    }
    if let Some(string) = as_string(expr.value)
        && let Some(duration) = Millis::parse(&string.value())
    {
        return Some(Duration::Literal(duration));
    }
    let suggestion = likely_duration(expr.value).unwrap_or(fallback);
    checklist.error(
        expr.location,
        format!(
            "`{key}` is not a duration from 1 ms to a year\n\
             help: write `{key} = \"{suggestion}\"`\n\
             note: a duration is a string with a whole number, then ms, s, m or h; or a const Duration"
        ),
    );
    Some(Duration::Literal(suggestion))
}

/// The duration that an expression was likely meant to be, whether it is valid or not.
pub(super) fn likely_duration(expr: &Expr) -> Option<Millis> {
    match as_string(expr) {
        Some(string) => Millis::parse_leniently(&string.value()),
        None => Millis::parse_leniently(&source_text(expr)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_is_a_whole_number_and_a_unit() {
        assert_eq!(Millis::parse("1ms"), Some(Millis(1)));
        assert_eq!(Millis::parse("2s"), Some(Millis(2_000)));
        assert_eq!(Millis::parse("10m"), Some(Millis(600_000)));
        assert_eq!(Millis::parse("8760h"), Some(Millis(31_536_000_000)));
        for text in ["", "s", "30", "1.5s", "-1s", "2 s", "1d", "1é"] {
            assert_eq!(Millis::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_duration_is_from_a_millisecond_to_a_year() {
        for text in ["0s", "8761h", "18446744073709551615h", "99999999999999999999h"] {
            assert_eq!(Millis::parse(text), None, "{text}");
            assert_eq!(Millis::parse_leniently(text), None, "{text}");
        }
    }

    #[test]
    fn other_spellings_are_understood_for_the_help_line() {
        assert_eq!(Millis::parse_leniently("1.5s"), Some(Millis(1_500)));
        assert_eq!(Millis::parse_leniently("2 Minutes"), Some(Millis(120_000)));
        assert_eq!(Millis::parse_leniently("30"), Some(Millis(30_000)));
        assert_eq!(Millis::parse_leniently("1d"), Some(Millis(86_400_000)));
        assert_eq!(Millis::parse_leniently("soon"), None);
    }

    #[test]
    fn a_duration_is_shown_in_the_longest_unit_that_is_exact() {
        assert_eq!(Millis(1_500).to_string(), "1500ms");
        assert_eq!(Millis(90_000).to_string(), "90s");
        assert_eq!(Millis(120_000).to_string(), "2m");
        assert_eq!(Millis(86_400_000).to_string(), "24h");
    }
}
