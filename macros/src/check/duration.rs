//! Durations such as `"2s"`.

use super::keys::Keys;
use crate::checklist::{Checklist, Place};

const UNITS: [(&str, u64); 4] = [("h", 3_600_000), ("m", 60_000), ("s", 1_000), ("ms", 1)];

/// A year: far from any overflow of a clock.
pub(super) const LONGEST: u64 = 365 * 24 * 3_600_000;

/// The value of `key` in milliseconds.
pub(super) fn read(
    keys: &Keys,
    key: &str,
    suggestion: &str,
    list: &mut Checklist,
) -> Option<(u64, Place)> {
    let (text, place) = keys.text(key, list)?;
    let millis = parse(&text.value());
    if millis.is_none() {
        list.mistake(
            place,
            format!(
                "`{key}` is not a duration from 1 ms to a year\n\
                 help: write `{key} = \"{suggestion}\"`\n\
                 note: a duration is a whole number, then ms, s, m or h"
            ),
        );
    }
    Some((millis?, place))
}

fn parse(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let (_, scale) = UNITS.iter().find(|(name, _)| *name == unit)?;
    let millis = number.parse::<u64>().ok()?.checked_mul(*scale)?;
    (1..=LONGEST).contains(&millis).then_some(millis)
}

pub(super) fn write(millis: u64) -> String {
    let exact = UNITS.iter().find(|(_, scale)| millis.is_multiple_of(*scale));
    let (unit, scale) = exact.unwrap_or(&UNITS[3]);
    format!("{}{unit}", millis / scale)
}
