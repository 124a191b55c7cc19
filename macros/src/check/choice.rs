//! Enums whose variant an author chooses by writing a word.

use super::typo;

/// A closed set of words, such as the `head`, `tail` and `ends` of `keep = ..`.
pub(super) trait Choice: Copy + 'static {
    /// Every variant, in the order in which a message lists them.
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.word() == word)
    }

    /// The variant of which `word` is most likely a misspelling.
    fn nearest(word: &str) -> Option<Self> {
        typo::nearest(word, Self::ALL, |choice| choice.word()).copied()
    }

    /// Every word, with commas between.
    fn all_words() -> String {
        let words: Vec<_> = Self::ALL.iter().map(|choice| choice.word()).collect();
        words.join(", ")
    }
}
