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
    fn a_character_counts_once_however_many_bytes_it_has() {
        assert_eq!(count_chars(""), 0);
        assert_eq!(count_chars("aé名🦀"), 4);
    }
}
