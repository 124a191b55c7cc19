//! Guesses which word an author meant to type.

/// The similarity, from 0 to 1, above which a word counts as a misspelling of another.
const MIN_SIMILARITY: f64 = 0.85;

/// The candidate of whose name `word` is most likely a misspelling, if any is close enough.
pub(super) fn nearest<'a, T>(
    word: &str,
    candidates: &'a [T],
    name_of: impl Fn(&'a T) -> &'a str,
) -> Option<&'a T> {
    let word = word.to_lowercase();
    let score = |candidate| similarity(&word, &name_of(candidate).to_lowercase());
    let best = candidates.iter().max_by(|left, right| score(left).total_cmp(&score(right)))?;
    // In a short word, even one edit leaves little similarity.
    let is_one_edit_away = strsim::damerau_levenshtein(&word, name_of(best)) <= 1;
    (score(best) >= MIN_SIMILARITY || is_one_edit_away).then_some(best)
}

fn similarity(left: &str, right: &str) -> f64 {
    strsim::jaro_winkler(left, right).max(strsim::normalized_damerau_levenshtein(left, right))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nearest_key(word: &str) -> Option<&'static str> {
        nearest(word, &["min", "max_len", "max_items", "pattern"], |name| name).copied()
    }

    #[test]
    fn a_misspelt_word_finds_the_one_that_was_meant() {
        assert_eq!(nearest_key("patern"), Some("pattern"));
        assert_eq!(nearest_key("max_length"), Some("max_len"));
        assert_eq!(nearest_key("MaxItems"), Some("max_items"));
        assert_eq!(nearest_key("nin"), Some("min"));
    }

    #[test]
    fn an_unrelated_word_finds_nothing() {
        assert_eq!(nearest_key("colour"), None);
        assert_eq!(nearest_key(""), None);
    }
}
