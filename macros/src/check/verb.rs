//! What the name of a tool says about its effect. It words a `help:` line, and decides nothing.

/// Words that read when a name starts with them. `query`, `check` and `run` may do anything.
const READING: &str =
    "count describe fetch find get has inspect is list lookup read search show view";

/// Words that may write, or that join a second action to the first.
const WRITING: &str = "\
    ack acquire add and append apply approve archive assign cancel claim clean clear close consume \
    create decrement delete dequeue destroy disable drain drop edit enable erase evict exec \
    execute fix flush increment insert install kill lock mark merge modify move or overwrite \
    patch pop prune publish purge push put refresh remove rename renew replace reserve reset \
    restart restore revoke rotate run save send set start stop sub submit swap sync take then \
    toggle truncate unlock update upload upsert wipe write";

/// Whether a name starts with a word that reads, and has none that may write.
pub(super) fn plainly_reads(name: &str) -> bool {
    let words = words(name);
    let is_in = |list: &str, word: &String| list.split(' ').any(|listed| listed == word);
    words.first().is_some_and(|first| is_in(READING, first))
        && !words.iter().any(|word| is_in(WRITING, word))
}

/// Whether a description says that reading uses something up, as reading a terminal's buffer does.
pub(super) fn is_described_as_consuming(description: &str) -> bool {
    const CONSUMING: &str = "cleared clears consumed consumes destructive drained drains";
    words(description).iter().any(|word| CONSUMING.split(' ').any(|listed| listed == word))
}

/// The words of a `snake_case`, `kebab-case` or `camelCase` name, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for character in name.chars() {
        if character.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
        follows_lower_case = character.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_starts_with_a_reading_word_reads() {
        for name in ["get_user", "search", "list-orders", "readFile", "FIND_2", "get_settings"] {
            assert!(plainly_reads(name), "{name}");
        }
    }

    #[test]
    fn no_other_name_does() {
        let names = "get_or_create_user find_and_replace list_and_delete read_and_clear run_query \
                     execute_sql check_in mark_read findReplace get_or_mint getaway save_search _";
        for name in names.split(' ') {
            assert!(!plainly_reads(name), "{name}");
        }
    }
}
