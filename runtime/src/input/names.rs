//! Finding the name that a caller meant.

/// A longer text is no slip for a name, and comparing it would be slow.
const MAX_NAME: usize = 128;

/// The one name that is `given` but for letter case and separators. It is safe to repair to.
pub(super) fn respelt<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !"_- ".contains(*c)).flat_map(char::to_lowercase)
    }
    let mut matches = names.filter(|name| letters(name).eq(letters(given)));
    let first = matches.next()?;
    matches.next().is_none().then_some(first)
}

/// The name that `given` is most likely a slip for. It is only ever suggested.
pub(crate) fn nearest<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if given.len() > MAX_NAME {
        return None;
    }
    let given = given.to_lowercase();
    let near = names.filter_map(|name| {
        let lower = name.to_lowercase();
        let is_part =
            given.len().min(lower.len()) >= 3 && (lower.contains(&given) || given.contains(&lower));
        let distance = strsim::osa_distance(&given, &lower);
        (is_part || distance <= name.len().div_ceil(4)).then_some((distance, name))
    });
    near.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_respelling_must_have_one_reading() {
        assert_eq!(respelt("maxCount", ["max_count", "max"].into_iter()), Some("max_count"));
        assert_eq!(respelt("maxCount", ["max_count", "maxcount"].into_iter()), None);
        assert_eq!(respelt("max_cont", ["max_count"].into_iter()), None);
    }

    #[test]
    fn a_typo_or_a_part_of_a_name_is_near() {
        let near = |given| nearest(given, ["query", "file_path"].into_iter());
        assert_eq!(near("qeury"), Some("query"));
        assert_eq!(near("path"), Some("file_path"));
        assert_eq!(near("colour"), None);
    }
}
