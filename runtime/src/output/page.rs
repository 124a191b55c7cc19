//! `Vec<T>` and `Page<T, M>`.

use schemars::JsonSchema;
use serde::Serialize;

use super::items::Encode;
use super::json::{schema_of, write_within};
use super::list::{List, Source, items_to_skip};
use super::{JsonText, Remarks, ReplyContext, Returned, Shaped, ToolOutput, remarks};
use crate::contract::{Keep, Output, OutputKind, Paging};

/// A list with something to say about its source: a total, a next token, a hint, or metadata.
///
/// In a tool that takes a [`Window`](crate::Window), it holds the items from that window on.
/// In any other it holds them all, as a `Vec` would.
///
/// ```
/// use failure_first::Page;
///
/// let page = Page::new([["Ada", "1815"]]).total(1).meta(["name", "born"]);
/// assert_eq!(page.items().len(), 1);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Page<T, M = ()> {
    items: Vec<T>,
    total: Option<u64>,
    next: Option<String>,
    tokens: Vec<String>,
    meta: M,
    remarks: Remarks,
}

impl<T> Page<T> {
    /// A page of `items`.
    pub fn new(items: impl IntoIterator<Item = T>) -> Self {
        let items = items.into_iter().collect();
        Self {
            items,
            total: None,
            next: None,
            tokens: Vec::new(),
            meta: (),
            remarks: Remarks::default(),
        }
    }

    /// Adds data that is never cut, such as the columns of a query. A `None` is left out.
    pub fn meta<M>(self, meta: M) -> Page<T, M> {
        let Self { items, total, next, tokens, remarks, .. } = self;
        Page { items, total, next, tokens, meta, remarks }
    }
}

impl<T, M> Page<T, M> {
    /// Says how many items the whole source has.
    #[must_use]
    pub fn total(mut self, total: u64) -> Self {
        self.total = Some(total);
        self
    }

    /// Gives the upstream token of the next page, which comes back as
    /// [`Window::cursor`](crate::Window::cursor). An empty token means that there is none.
    #[must_use]
    pub fn next(mut self, token: impl Into<String>) -> Self {
        self.next = Some(token.into()).filter(|token| !token.is_empty());
        self
    }

    /// Gives, for each item, a token that starts a page at that item. A page that is cut then
    /// resumes at the first item not shown, even if the source has changed meanwhile. Without
    /// them, the page is asked for again and what was shown is skipped by count.
    #[must_use]
    pub fn tokens(mut self, tokens: impl IntoIterator<Item = String>) -> Self {
        self.tokens = tokens.into_iter().collect();
        self
    }

    remarks!();

    /// The items.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T> From<Vec<T>> for Page<T> {
    fn from(items: Vec<T>) -> Self {
        Self::new(items)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema + Send + 'static> ToolOutput for Vec<T> {
    const OUTPUT: Output = Output::new(OutputKind::List, Some(schema_of::<T>));
    const ERASE: fn(Self) -> Returned = |items| {
        Returned::value(move |context| {
            let source = Source { len: items.len(), ..Source::default() };
            shape(&|index| &items[index], None, source, context)
        })
    };
}

#[diagnostic::do_not_recommend]
impl<T, M> ToolOutput for Page<T, M>
where
    T: Serialize + JsonSchema + Send + 'static,
    M: Serialize + JsonSchema + Send + 'static,
{
    const OUTPUT: Output = Output {
        meta: Some(schema_of::<M>),
        ..Output::new(OutputKind::Page, Some(schema_of::<T>))
    };
    const ERASE: fn(Self) -> Returned = |Self { items, total, next, tokens, meta, remarks }| {
        Returned::value(move |context| {
            let source =
                Source { len: items.len(), total, next, tokens, remarks, ..Source::default() };
            shape(&|index| &items[index], Some(&meta), source, context)
        })
    };
}

/// `item` gives the item at an index, so that this is compiled once for all types of item.
fn shape<'a>(
    item: &dyn Fn(usize) -> &'a dyn Encode,
    meta: Option<&dyn Encode>,
    mut source: Source,
    context: &ReplyContext,
) -> Shaped {
    if let Some(meta) = meta {
        let written = write_within(meta, context.max_bytes, Keep::Head)?;
        let whole =
            written.filter(|written| !written.is_shortened).ok_or_else(|| context.too_large())?;
        source.meta_integers = whole.integers;
        source.meta = (whole.json != "null").then(|| JsonText::new(whole.json));
    }
    let holds_all = !context.contract.takes_window() && context.contract.paging() != Paging::Cursor;
    if holds_all && source.next.is_none() && source.remarks.cut.is_none() {
        source.total.get_or_insert(source.len as u64);
    }
    let mut list = List::new(context);
    for index in items_to_skip(context)..source.len {
        if !list.offer(item(index), context)? {
            break;
        }
    }
    list.reply(context, &source)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::contract::{Contract, Window};

    const LIST: Contract = Contract::example(OutputKind::List);

    fn page(items: &[String], window: Window) -> Value {
        let source = Source { len: items.len(), ..Source::default() };
        let context = ReplyContext::example(&LIST, window);
        let success = shape(&|index| &items[index], None, source, &context).unwrap();
        assert!(success.to_text().len() <= LIST.max_bytes);
        success.to_value().unwrap()
    }

    #[test]
    fn following_next_offset_gives_each_item_once() {
        let items: Vec<_> =
            (0..40).map(|index| format!("{index}{}", "x".repeat(index * 3))).collect();
        let mut seen = Vec::new();
        let mut next = Some(0);
        while let Some(offset) = next {
            let page = page(&items, Window::new(offset, 10));
            seen.extend(page["items"].as_array().unwrap().clone());
            next = page["next_offset"].as_u64();
            assert_eq!(page["complete"], next.is_none());
        }
        assert_eq!(seen, items);
    }

    #[test]
    fn an_item_too_large_for_any_page_is_named_and_passed() {
        let items = ["a".to_owned(), "x".repeat(600), "b".to_owned()];
        let page = page(&items, Window::new(0, 10));
        assert_eq!(page["items"], json!(["a", "b"]));
        assert_eq!(page["omitted"], json!([1]));
        assert_eq!(page["complete"], false);
    }
}
