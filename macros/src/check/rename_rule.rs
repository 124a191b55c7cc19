//! The case conventions of `#[serde(rename_all = "..")]`, applied exactly as serde applies them.

use super::choice::Choice;
use crate::checklist::Checklist;
use crate::syntax::Entry;

#[derive(Clone, Copy)]
pub(super) enum RenameRule {
    Lower,
    Upper,
    Pascal,
    Camel,
    Snake,
    ScreamingSnake,
    Kebab,
    ScreamingKebab,
}

impl Choice for RenameRule {
    const ALL: &[Self] = &[
        Self::Lower,
        Self::Upper,
        Self::Pascal,
        Self::Camel,
        Self::Snake,
        Self::ScreamingSnake,
        Self::Kebab,
        Self::ScreamingKebab,
    ];

    fn word(self) -> &'static str {
        match self {
            Self::Lower => "lowercase",
            Self::Upper => "UPPERCASE",
            Self::Pascal => "PascalCase",
            Self::Camel => "camelCase",
            Self::Snake => "snake_case",
            Self::ScreamingSnake => "SCREAMING_SNAKE_CASE",
            Self::Kebab => "kebab-case",
            Self::ScreamingKebab => "SCREAMING-KEBAB-CASE",
        }
    }
}

impl RenameRule {
    /// Renames a field, whose name is taken to be in `snake_case`.
    pub(super) fn rename_field(self, name: &str) -> String {
        match self {
            Self::Lower | Self::Snake => name.to_owned(),
            Self::Upper | Self::ScreamingSnake => name.to_ascii_uppercase(),
            Self::Pascal => snake_to_pascal(name),
            Self::Camel => map_first(&snake_to_pascal(name), char::to_ascii_lowercase),
            Self::Kebab => name.replace('_', "-"),
            Self::ScreamingKebab => name.replace('_', "-").to_ascii_uppercase(),
        }
    }

    /// Renames a variant, whose name is taken to be in `PascalCase`.
    pub(super) fn rename_variant(self, name: &str) -> String {
        match self {
            Self::Lower => name.to_ascii_lowercase(),
            Self::Upper => name.to_ascii_uppercase(),
            Self::Pascal => name.to_owned(),
            Self::Camel => map_first(name, char::to_ascii_lowercase),
            Self::Snake | Self::ScreamingSnake | Self::Kebab | Self::ScreamingKebab => {
                self.rename_field(&pascal_to_snake(name))
            }
        }
    }
}

/// The rule that `entry` names by `word`. An unknown one is reported.
pub(super) fn rename_rule(entry: &Entry, word: &str, checklist: &mut Checklist) -> RenameRule {
    if let Some(rule) = RenameRule::from_word(word) {
        return rule;
    }
    let key = entry.name();
    let suggestion = RenameRule::nearest(word).unwrap_or(RenameRule::Snake).word();
    let rules = RenameRule::all_words();
    checklist.error(
        entry.location(),
        format!(
            "serde has no rename rule {word:?}\n\
             help: write `{key} = {suggestion:?}`\n\
             note: the rules are {rules}"
        ),
    );
    RenameRule::Snake
}

fn snake_to_pascal(name: &str) -> String {
    name.split('_').map(|word| map_first(word, char::to_ascii_uppercase)).collect()
}

fn pascal_to_snake(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// `word` with its first letter changed.
fn map_first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    let first = letters.next().map(|letter| change(&letter));
    first.into_iter().chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_renames_a_field_and_a_variant() {
        for (word, field, variant) in [
            ("lowercase", "days_back", "allof"),
            ("UPPERCASE", "DAYS_BACK", "ALLOF"),
            ("PascalCase", "DaysBack", "AllOf"),
            ("camelCase", "daysBack", "allOf"),
            ("snake_case", "days_back", "all_of"),
            ("SCREAMING_SNAKE_CASE", "DAYS_BACK", "ALL_OF"),
            ("kebab-case", "days-back", "all-of"),
            ("SCREAMING-KEBAB-CASE", "DAYS-BACK", "ALL-OF"),
        ] {
            let rule = RenameRule::from_word(word).unwrap();
            assert_eq!(rule.rename_field("days_back"), field);
            assert_eq!(rule.rename_variant("AllOf"), variant);
        }
    }

    #[test]
    fn every_capital_starts_a_word_and_a_digit_does_not() {
        assert_eq!(RenameRule::Snake.rename_variant("HTTP2Push"), "h_t_t_p2_push");
    }

    #[test]
    fn spare_underscores_are_dropped_in_camel_case() {
        assert_eq!(RenameRule::Camel.rename_field("_page__size_"), "pageSize");
    }
}
