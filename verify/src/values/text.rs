//! Text of a given length, pattern or format.

use std::ops::RangeInclusive;

use failure_first::__private::Format;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use regex_lite::Regex;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

/// No text is built longer. A bound beyond it is not tried.
pub(super) const MAX_CHARACTERS: usize = 1_000_000;

/// The same, for a text that a pattern has to be matched against.
const MAX_WITH_PATTERN: usize = 10_000;

/// How many matches of a pattern are drawn.
const DRAWS: usize = 64;

/// What a secret is made of, over and over. No reply has a part of it by chance.
pub(crate) const MADE_UP_SECRET: &str = "zq7xk4vj9wm2hq5tzr8pxk3n";

#[derive(Clone)]
pub(crate) struct Text {
    /// The lengths, in characters.
    pub(super) min: usize,
    pub(super) max: usize,
    pub(super) is_secret: bool,
    pattern: Option<Regex>,
    /// Valid values of the format, or else of the pattern, the plainest first.
    pub(super) samples: Vec<String>,
}

impl Text {
    pub(super) fn new(
        lengths: RangeInclusive<usize>,
        pattern: Option<&str>,
        format: Option<&str>,
        is_secret: bool,
    ) -> Self {
        let (min, max) = lengths.into_inner();
        let regex = pattern.and_then(|pattern| Regex::new(pattern).ok());
        let mut text = Self { min, max, is_secret, pattern: regex, samples: Vec::new() };

        let mut samples = Vec::new();
        for drawn in pattern.map(draw).unwrap_or_default() {
            let length = drawn.chars().count();
            if !is_secret {
                samples.extend(text.resized(&drawn, min));
            }
            samples.extend(text.resized(&drawn, length.clamp(min, max)));
        }
        samples.sort_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        samples.dedup();
        if is_secret {
            // The longer it is, the surer it is found.
            samples.reverse();
        }
        // A tool that is given a host may well call it, and this one cannot exist.
        let formatted =
            format.and_then(Format::named).map(|it| it.example.replace(".com", ".invalid"));
        text.samples = formatted.filter(|it| text.allows(it)).into_iter().chain(samples).collect();
        text
    }

    pub(super) fn allows(&self, text: &str) -> bool {
        (self.min..=self.max).contains(&text.chars().count()) && self.matches(text)
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(text))
    }

    pub(super) fn smallest(&self) -> String {
        let length = if self.is_secret { MADE_UP_SECRET.len() } else { 0 };
        let plain = || self.filler(length.clamp(self.min, self.max).min(MAX_CHARACTERS));
        self.samples.first().cloned().unwrap_or_else(plain)
    }

    pub(super) fn nth(&self, index: usize) -> Option<String> {
        if let Some(sample) = self.samples.get(index) {
            return Some(sample.clone());
        }
        // The index in letters, after enough of the filler.
        let digits = std::iter::successors(Some(index), |rest| (rest / 26).checked_sub(1));
        let letters: String = digits.map(|digit| char::from(b'a' + (digit % 26) as u8)).collect();
        let length = self.smallest().chars().count();
        let text = if length <= letters.len() {
            letters
        } else {
            // The digit keeps "a" and "aa" apart.
            format!("{}0{letters}", self.filler(length - letters.len() - 1))
        };
        (self.allows(&text) && !self.samples.contains(&text)).then_some(text)
    }

    /// Valid text of just this length, if some can be made up.
    pub(super) fn of_length(&self, length: usize) -> Option<String> {
        let longest = if self.pattern.is_some() { MAX_WITH_PATTERN } else { MAX_CHARACTERS };
        if length > longest {
            return None;
        }
        let plain = Some(self.filler(length)).filter(|plain| self.matches(plain));
        plain.or_else(|| self.samples.iter().take(4).find_map(|it| self.resized(it, length)))
    }

    /// Text of this length, whatever the pattern.
    pub(super) fn filler(&self, length: usize) -> String {
        let unit = if self.is_secret { MADE_UP_SECRET } else { "a" };
        let mut text = unit.repeat(length.div_ceil(unit.len()));
        text.truncate(length);
        text
    }

    /// `sample`, cut or with one of its characters repeated, if that still matches.
    fn resized(&self, sample: &str, length: usize) -> Option<String> {
        let chars: Vec<_> = sample.chars().collect();
        if chars.len() >= length {
            return Some(String::from_iter(&chars[..length])).filter(|cut| self.matches(cut));
        }
        let more = Some(length - chars.len()).filter(|_| length <= MAX_WITH_PATTERN)?;
        let stretched = [chars.len().checked_sub(1)?, 0, chars.len() / 2].map(|at| {
            let repeats = std::iter::repeat_n(&chars[at], more);
            String::from_iter(chars[..at].iter().chain(repeats).chain(&chars[at..]))
        });
        stretched.into_iter().find(|text| self.matches(text))
    }
}

/// Texts that are likely to match `pattern`. They are the same in every run.
fn draw(pattern: &str) -> Vec<String> {
    let Ok(parsed) = regex_syntax::parse(pattern) else { return Vec::new() };
    let Ok(strategy) = proptest::string::string_regex_parsed(&drawable(parsed)) else {
        return Vec::new();
    };
    let mut runner = TestRunner::deterministic();
    (0..DRAWS).filter_map(|_| Some(strategy.new_tree(&mut runner).ok()?.current())).collect()
}

/// Without anchors, which proptest refuses, and in ASCII, which is all that the server's `\w` matches.
fn drawable(pattern: Hir) -> Hir {
    match pattern.into_kind() {
        HirKind::Empty | HirKind::Look(_) => Hir::empty(),
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let mut printable = ClassUnicode::new([ClassUnicodeRange::new(' ', '~')]);
            printable.intersect(&class);
            Hir::class(Class::Unicode(if printable.ranges().is_empty() {
                class
            } else {
                printable
            }))
        }
        HirKind::Class(bytes) => Hir::class(bytes),
        HirKind::Repetition(mut repetition) => {
            repetition.max = Some(repetition.max.unwrap_or(u32::MAX).min(repetition.min + 12));
            repetition.sub = Box::new(drawable(*repetition.sub));
            Hir::repetition(repetition)
        }
        HirKind::Capture(capture) => drawable(*capture.sub),
        HirKind::Concat(parts) => Hir::concat(parts.into_iter().map(drawable).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.into_iter().map(drawable).collect()),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn text_is_made_up_for_usual_patterns() {
        let patterns =
            [r"^[A-Z]{2,5}-\d+$", r"^\w+/\w+$", r"(?i)^v\d+\.\d+$", r"\bfoo|bar", r"^[^/]+\.md$"];
        for pattern in patterns {
            let text = Text::new(6..=40, Some(pattern), None, false);
            assert!(text.allows(&text.smallest()), "{pattern}: {}", text.smallest());
            assert!(text.of_length(40).is_some_and(|longest| text.allows(&longest)), "{pattern}");
        }
    }

    #[test]
    fn each_index_gives_another_text() {
        for min in [0, 1, 2, 5] {
            let text = Text::new(min..=5, None, None, false);
            let all: HashSet<_> = (0..1_000).map(|index| text.nth(index).unwrap()).collect();
            assert_eq!(all.len(), 1_000, "{min}");
        }
    }

    #[test]
    fn a_made_up_host_cannot_exist() {
        assert_eq!(
            Text::new(1..=99, None, Some("uri"), false).smallest(),
            "https://example.invalid/page"
        );
    }
}
