//! The operations on strings that the standard library does not offer in a `const fn`.

#[inline]
pub(crate) const fn equal(left: &str, right: &str) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let mut index = 0;
    while index < left.len() {
        if left.as_bytes()[index] != right.as_bytes()[index] {
            return false;
        }
        index += 1;
    }
    true
}

pub(super) const fn is_one_of(text: &str, mut candidates: &[&str]) -> bool {
    while let [candidate, rest @ ..] = candidates {
        if equal(text, candidate) {
            return true;
        }
        candidates = rest;
    }
    false
}

/// Whether a `snake_case`, `kebab-case` or `camelCase` name has one of `words`, in any case.
pub(super) const fn has_word(name: &str, words: &[&str]) -> bool {
    let mut rest = name.as_bytes();
    while let [first, after_first @ ..] = rest {
        if !first.is_ascii_alphabetic() {
            rest = after_first;
            continue;
        }
        let mut len = 1;
        while len < rest.len() && continues_word(rest[len - 1], rest[len]) {
            len += 1;
        }
        let (word, after_word) = rest.split_at(len);
        let mut candidates = words;
        while let [candidate, others @ ..] = candidates {
            if is_lower_case_of(candidate.as_bytes(), word) {
                return true;
            }
            candidates = others;
        }
        rest = after_word;
    }
    false
}

const fn is_lower_case_of(mut lower: &[u8], mut word: &[u8]) -> bool {
    while let ([expected, lower_rest @ ..], [byte, word_rest @ ..]) = (lower, word) {
        if *expected != byte.to_ascii_lowercase() {
            return false;
        }
        lower = lower_rest;
        word = word_rest;
    }
    lower.is_empty() && word.is_empty()
}

const fn continues_word(previous: u8, next: u8) -> bool {
    next.is_ascii_lowercase() || (previous.is_ascii_uppercase() && next.is_ascii_uppercase())
}

pub(super) const fn count_chars(text: &str) -> usize {
    let mut count = 0;
    let mut remaining = text.as_bytes();
    while let [byte, rest @ ..] = remaining {
        let continues_a_character = *byte & 0b1100_0000 == 0b1000_0000;
        if !continues_a_character {
            count += 1;
        }
        remaining = rest;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_string_is_equal() {
        assert!(equal("", ""));
        assert!(equal("limit", "limit"));
        assert!(!equal("limit", "limits"));
        assert!(!equal("limit", "limiT"));
    }

    #[test]
    fn a_string_is_found_anywhere_among_the_candidates() {
        assert!(is_one_of("tail", &["head", "tail"]));
        assert!(!is_one_of("ends", &["head", "tail"]));
    }

    #[test]
    fn a_word_is_found_whole_in_any_style_of_name() {
        for name in ["id", "repo_id", "repoId", "repoID", "REPO-ID", "_id2"] {
            assert!(has_word(name, &["line", "id"]), "{name}");
        }
        for name in ["", "idle", "valid", "größe"] {
            assert!(!has_word(name, &["line", "id"]), "{name}");
        }
    }

    #[test]
    fn a_character_counts_once_however_many_bytes_it_has() {
        assert_eq!(count_chars(""), 0);
        assert_eq!(count_chars("aé名🦀"), 4);
    }
}
