//! The small pieces that every layer builds its sentences from.

use std::borrow::Cow;
use std::time::Duration;

/// Stands where the value of a `secret` parameter would be.
pub(crate) const SECRET: &str = "[secret]";

/// The longest cause, and the longest remedy, in bytes.
pub(crate) const MAX_SENTENCE: usize = 600;

/// At most `max` bytes of `text` on one line, ending in `...` if there was more.
pub(crate) fn one_line(text: &str, max: usize) -> Cow<'_, str> {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    if text.len() <= max && !text.contains(breaks_line) {
        return Cow::Borrowed(text);
    }
    let mut line = String::new();
    let mut len_before_dots = 0;
    for character in text.chars() {
        if breaks_line(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
        if line.len() > max {
            line.truncate(len_before_dots);
            line.push_str("...");
            break;
        }
        if line.len() + "...".len() <= max {
            len_before_dots = line.len();
        }
    }
    Cow::Owned(line)
}

/// `90s` or `2m`: a duration in the largest unit that is exact.
pub(crate) fn duration(duration: Duration) -> String {
    match duration.as_millis() {
        0 => "0s".to_owned(),
        millis if millis.is_multiple_of(3_600_000) => format!("{}h", millis / 3_600_000),
        millis if millis.is_multiple_of(60_000) => format!("{}m", millis / 60_000),
        millis if millis.is_multiple_of(1_000) => format!("{}s", millis / 1_000),
        millis => format!("{millis}ms"),
    }
}

/// `1 item` or `2 items`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with a full stop, unless it ends a sentence already.
pub(crate) fn sentence(text: &str) -> String {
    let text = text.trim();
    if text.ends_with(['.', '!', '?', '。']) { text.to_owned() } else { format!("{text}.") }
}

/// Ends a list that names only some of its things.
pub(crate) fn and_more(count: usize) -> String {
    format!("and {count} more")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_breaks_are_escaped() {
        assert_eq!(one_line("a\nb\u{2028}c", 60), r"a\nb\u{2028}c");
    }

    #[test]
    fn a_long_line_is_cut_between_characters_with_room_for_the_dots() {
        assert_eq!(one_line("abcdefgh", 8), "abcdefgh");
        assert_eq!(one_line("abcdefghi", 8), "abcde...");
        assert_eq!(one_line("ééééé", 8), "éé...");
    }

    #[test]
    fn a_duration_is_never_rounded() {
        let written =
            [0, 1_500, 90_000, 120_000, 3_600_000].map(Duration::from_millis).map(duration);
        assert_eq!(written, ["0s", "1500ms", "90s", "2m", "1h"]);
    }

    #[test]
    fn a_sentence_ends_once() {
        assert_eq!(sentence(" it broke "), "it broke.");
        assert_eq!(sentence("Why?"), "Why?");
    }
}
