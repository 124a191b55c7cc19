//! Durations such as `"2s"`.

use syn::Lit;

use super::keys::{Keys, literal};
use crate::checklist::{Checklist, Place};
use crate::syntax::source_text;

const UNITS: [(&str, u64); 4] = [("h", 3_600_000), ("m", 60_000), ("s", 1_000), ("ms", 1)];

/// A year: far from any overflow of a clock.
pub(super) const LONGEST: u64 = 365 * 24 * 3_600_000;

/// The value of `key` in milliseconds. After a mistake, it is the value that the help suggests.
pub(super) fn read(
    keys: &Keys,
    key: &str,
    suggestion: u64,
    list: &mut Checklist,
) -> Option<(u64, Place)> {
    let (expr, place) = keys.expr(key)?;
    let text = match literal(expr) {
        Some(Lit::Str(text)) => text.value(),
        _ => source_text(expr),
    };
    if let (Some(Lit::Str(_)), Some(millis)) = (literal(expr), parse(&text)) {
        return Some((millis, place));
    }
    let millis = guess(&text).unwrap_or(suggestion);
    let instead = write(millis);
    list.mistake(
        place,
        format!(
            "`{key}` is not a duration from 1 ms to a year\n\
             help: write `{key} = \"{instead}\"`\n\
             note: a duration is a string with a whole number, then ms, s, m or h"
        ),
    );
    Some((millis, place))
}

fn parse(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let (_, scale) = UNITS.iter().find(|(name, _)| *name == unit)?;
    let millis = number.parse::<u64>().ok()?.checked_mul(*scale)?;
    (1..=LONGEST).contains(&millis).then_some(millis)
}

/// What `"1.5s"`, `"2 minutes"` or `30` most likely means.
fn guess(text: &str) -> Option<u64> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(end);
    let scale = match unit.trim().to_lowercase().as_str() {
        "ms" | "millis" | "milliseconds" => 1e0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => 1e3,
        "m" | "min" | "mins" | "minute" | "minutes" => 60e3,
        "h" | "hr" | "hour" | "hours" => 3_600e3,
        "d" | "day" | "days" => 86_400e3,
        _ => return None,
    };
    let millis = (number.parse::<f64>().ok()? * scale).round() as u64;
    (1..=LONGEST).contains(&millis).then_some(millis)
}

pub(super) fn write(millis: u64) -> String {
    let exact = UNITS.iter().find(|(_, scale)| millis.is_multiple_of(*scale));
    let (unit, scale) = exact.unwrap_or(&UNITS[3]);
    format!("{}{unit}", millis / scale)
}
