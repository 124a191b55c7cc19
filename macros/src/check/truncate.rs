//! `truncate(..)`. Most of its rules depend on the return type, so they are questions.

use proc_macro2::TokenStream;
use quote::quote;

use super::keys::{Examples, Keys, nearest};
use super::limits::count;
use crate::checklist::{Checklist, Question};
use crate::syntax::{source_text, ungroup};

const KEYS: Examples =
    &["max_bytes = 8_000", "max_items = 50", "default_items = 1", "keep = head", "paging = none"];

#[derive(Default)]
pub(crate) struct Truncate {
    pub max_bytes: Option<TokenStream>,
    pub max_items: Option<TokenStream>,
    pub default_items: Option<TokenStream>,
    pub keep: Option<&'static str>,
    pub paging: Option<&'static str>,
}

pub(super) fn truncate(
    tool: &Keys,
    seems_list: bool,
    questions: &mut Vec<Question>,
    list: &mut Checklist,
) -> Truncate {
    let no_max_items =
        |place| Question::new(place, "no_max_items", quote!(&__CONTRACT, #seems_list));
    let Some((keys, place)) = tool.nested("truncate", KEYS, list) else {
        questions.extend(tool.get("truncate").map(|unreadable| no_max_items(unreadable.place())));
        return Truncate::default();
    };
    keys.require(KEYS[0], "how large may a reply be?", place, list);
    let truncate = Truncate {
        max_bytes: count(&keys, "max_bytes", 512, questions, list),
        max_items: count(&keys, "max_items", 1, questions, list),
        default_items: count(&keys, "default_items", 1, questions, list),
        keep: word(&keys, "keep", &["head", "tail", "ends"], list),
        paging: word(&keys, "paging", &["none", "offset", "cursor"], list),
    };
    if !keys.has("max_items") {
        questions.push(no_max_items(place));
    }
    for key in ["max_items", "default_items", "paging"] {
        if let Some(entry) = keys.get(key).filter(|_| keys.expr(key).is_some()) {
            let text = source_text(&entry.tokens);
            questions.push(Question::new(entry.place(), key, quote!(&__CONTRACT, #text)));
        }
    }
    truncate
}

fn word(
    keys: &Keys,
    key: &str,
    words: &[&'static str],
    list: &mut Checklist,
) -> Option<&'static str> {
    let (expr, place) = keys.expr(key)?;
    let given = source_text(ungroup(expr));
    let exact = words.iter().find(|word| **word == given).copied();
    if exact.is_none() {
        let near = nearest(given.trim_matches('"'), words.iter().copied(), |word| word);
        let (near, words) = (near.unwrap_or(words[0]), words.join(", "));
        list.mistake(place, format!("`{key}` is one of {words}\nhelp: write `{key} = {near}`"));
    }
    exact
}
