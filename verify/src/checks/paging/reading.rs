//! Pages that follow each other from the first, and how two such readings can be at odds.

use std::collections::HashSet;

use failure_first::testing::Reply;
use serde_json::Value;

use super::WrongPage;

/// What a notice says if the body has declared, with `cut`, that its source left something out.
const SOURCE_CUT: &str = "The source was cut";

/// How the marker ends that stands for a part of a text.
const TEXT_CUT: &str = " bytes cut...]";

#[derive(Default)]
pub(super) struct Reading {
    pub limit: Option<usize>,
    pub pages: Vec<Page>,
    /// Whether the last page is the end, by the tool's own account.
    pub has_ended: bool,
    /// Why it could not go on, if that is the tool's fault.
    pub wrong: Option<WrongPage>,
}

pub(super) struct Page {
    envelope: Value,
    text: String,
    trial: usize,
}

impl Page {
    pub(super) fn new(reply: &Reply, trial: usize) -> Self {
        Self { envelope: reply.json().clone(), text: reply.body().to_owned(), trial }
    }

    pub(super) fn items(&self) -> &[Value] {
        self.list("items")
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The parameter that asks for the next page, and its value.
    pub(super) fn next(&self) -> Option<(&'static str, Value)> {
        let next = [("offset", "next_offset"), ("cursor", "next_cursor")];
        next.into_iter().find_map(|(name, member)| Some((name, self.envelope.get(member)?.clone())))
    }

    /// The last page of a list may be incomplete for an item that is left out, or for a total that
    /// is too high.
    pub(super) fn is_last(&self) -> bool {
        let is_cut = self.envelope["notice"].as_str().is_some_and(|it| it.contains(SOURCE_CUT));
        let is_list = self.envelope["items"].is_array();
        self.envelope["complete"] == true || (is_list && self.next().is_none() && !is_cut)
    }

    pub(super) fn wrong(&self, cause: impl Into<String>) -> Option<WrongPage> {
        Some(WrongPage { cause: cause.into(), trial: self.trial })
    }

    fn list(&self, member: &str) -> &[Value] {
        self.envelope[member].as_array().map_or(&[], Vec::as_slice)
    }

    fn total(&self) -> Option<usize> {
        let total = self.envelope["total"].as_u64().or(self.envelope["total_bytes"].as_u64());
        total.map(|total| total as usize)
    }
}

impl Reading {
    /// Each item, with its page.
    fn items(&self) -> Vec<(&Value, &Page)> {
        self.pages
            .iter()
            .flat_map(|page| page.items().iter().map(move |item| (item, page)))
            .collect()
    }

    fn omitted(&self) -> usize {
        self.pages.iter().map(|page| page.list("omitted").len()).sum()
    }

    fn text(&self) -> String {
        self.pages.iter().map(Page::text).collect()
    }

    fn name(&self) -> String {
        format!("with limit {}", self.limit.unwrap_or_default())
    }

    /// Whether the same calls gave the same again, as far as both readings go.
    pub(super) fn is_repeated_by(&self, again: &Self) -> bool {
        let is_same = |(first, second): (&Page, &Page)| {
            first.items() == second.items()
                && first.text == second.text
                && first.total() == second.total()
        };
        let has_grown = self.has_ended && again.pages.len() > self.pages.len();
        !again.pages.is_empty() && !has_grown && self.pages.iter().zip(&again.pages).all(is_same)
    }

    /// For a list that was not repeated: whether that is for want of a fixed order.
    pub(super) fn changing_order(&self, again: &Self) -> Option<WrongPage> {
        fn distinct(page: &Page) -> HashSet<&Value> {
            page.items().iter().collect()
        }
        let first = self.pages.first()?;
        let second = again.pages.first().filter(|second| second.items() != first.items())?;
        let all = self.items();
        let has_repeats =
            all.iter().map(|(item, _)| item).collect::<HashSet<_>>().len() < all.len();
        let is_page_with_repeats = |page: &Page| distinct(page).len() < page.items().len();
        let pages_overlap = has_repeats && !self.pages.iter().any(is_page_with_repeats);
        if distinct(first) != distinct(second) && !pages_overlap {
            return None;
        }
        first.wrong("the order of its items changes from call to call, so pages repeat some and miss others")
    }

    pub(super) fn differs_from(&self, other: &Self) -> Option<WrongPage> {
        let ours = self.items();
        let theirs = other.items();
        for (index, ((our_item, _), (their_item, page))) in ours.iter().zip(&theirs).enumerate() {
            if !is_same(our_item, their_item) {
                let cause = format!(
                    "item {index} is {our_item} {}, but {their_item} {}",
                    self.name(),
                    other.name()
                );
                return page.wrong(cause);
            }
        }
        let (short, long) = if ours.len() < theirs.len() { (self, other) } else { (other, self) };
        if ours.len() == theirs.len() || !short.has_ended {
            return None;
        }
        short.pages.last()?.wrong(format!(
            "{} the list is complete after {} items, but {} it has more",
            short.name(),
            short.items().len(),
            long.name()
        ))
    }

    /// For a `page` of the list that was asked for at `offset`.
    pub(super) fn differs_at(&self, offset: usize, page: &Page) -> Option<WrongPage> {
        let items = self.items();
        let rest = items.get(offset..).filter(|_| self.omitted() == 0)?;
        let is_right =
            rest.iter().zip(page.items()).all(|((ours, _), theirs)| is_same(ours, theirs));
        if is_right && !page.items().is_empty() {
            return None;
        }
        page.wrong(format!("the page at offset {offset} is not the list from that item on"))
    }

    /// The same for a text, and an offset in bytes.
    pub(super) fn text_differs_at(&self, offset: usize, page: &Page) -> Option<WrongPage> {
        let text = self.text();
        let rest = &text[offset..];
        let is_right =
            rest.starts_with(&page.text) || (!self.has_ended && page.text.starts_with(rest));
        if is_right && !page.text.is_empty() {
            return None;
        }
        page.wrong(format!("the page at offset {offset} is not the text from that byte on"))
    }

    pub(super) fn wrong_total(&self) -> Option<WrongPage> {
        let count = self.items().len() + self.omitted();
        let total = self.total_at_odds_with(count)?;
        self.pages.last()?.wrong(format!(
            "the total is {total}, but the pages {} have {count} items",
            self.name()
        ))
    }

    pub(super) fn wrong_size(&self) -> Option<WrongPage> {
        let bytes = self.text().len();
        let total = self.total_at_odds_with(bytes)?;
        self.pages
            .last()?
            .wrong(format!("total_bytes is {total}, but the pages have {bytes} bytes"))
    }

    fn total_at_odds_with(&self, count: usize) -> Option<usize> {
        self.pages
            .first()?
            .total()
            .filter(|total| count > *total || (self.has_ended && count < *total))
    }

    /// This needs no second reading, which a tool with one item a page does not have.
    pub(super) fn never_moves_on(&self, pages: usize) -> Option<WrongPage> {
        let first =
            self.pages.first().filter(|it| it.total().is_none() && !it.items().is_empty())?;
        if self.pages.len() < pages || self.pages.iter().any(|page| page.items() != first.items()) {
            return None;
        }
        self.pages.last()?.wrong(format!("each of its first {pages} pages has the same items"))
    }
}

/// Equal, but for texts that shrank to fit their page.
fn is_same(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::String(first), Value::String(second)) => {
            first == second || first.contains(TEXT_CUT) || second.contains(TEXT_CUT)
        }
        (Value::Array(first), Value::Array(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(first), Value::Object(second)) => {
            first.len() == second.len()
                && first.iter().all(|(key, a)| second.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => first == second,
    }
}
