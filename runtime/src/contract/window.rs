//! The part of a list or a text that a call asks for.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Cursor;

/// The page that the caller asked for. Take one to page at the source; the model does not see it.
///
/// A tool without a `Window` returns everything, and the runtime skips to the offset. A tool with
/// one returns what starts at [`offset`](Self::offset), or the upstream page at
/// [`cursor`](Self::cursor).
///
/// ```
/// use failure_first::prelude::*;
///
/// /// Lists the squares of the first million numbers.
/// #[failure_first_tool(
///     effect(read_only),
///     timeout(cancel, after = "2s"),
///     truncate(max_items = 100, max_bytes = 8_000),
/// )]
/// async fn squares(window: Window) -> Page<u64> {
///     let numbers = (window.offset()..1_000_000).take(window.fetch());
///     Page::new(numbers.map(|n| n * n)).total(1_000_000)
/// }
/// # let _ = tools![squares];
/// ```
#[derive(Clone, Default)]
pub struct Window {
    pub(crate) offset: u64,
    pub(crate) limit: usize,
    /// `None` unless the tool pages by cursor.
    pub(crate) cursor: Option<Cursor>,
    /// Shared with the copy that the body has. `None` if it has none.
    pub(crate) sizes_read: Option<Arc<SizesRead>>,
}

/// Which sizes a body has read from its window. That tells what a full page means.
#[derive(Default)]
pub(crate) struct SizesRead {
    limit: AtomicBool,
    fetch: AtomicBool,
}

impl Window {
    /// A window of your own: to call a tool's function directly, or to
    /// [read](crate::Text::read) the head of a file.
    pub fn new(offset: u64, limit: usize) -> Self {
        Self { offset, limit, ..Self::default() }
    }

    /// The same window, at an upstream cursor.
    #[must_use]
    pub fn with_cursor(mut self, token: impl Into<String>) -> Self {
        self.cursor = Some(Cursor { token: Some(token.into()), ..Cursor::default() });
        self
    }

    /// How many items to skip; for text, how many bytes.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// How many items the reply can hold; for text, how many bytes.
    ///
    /// A list of just this many, with no total, says that there may be more. To spare the caller
    /// an empty last page, give a total, or use only [`fetch`](Self::fetch).
    pub fn limit(&self) -> usize {
        if let Some(read) = &self.sizes_read {
            read.limit.store(true, Relaxed);
        }
        self.limit
    }

    /// How many to ask the source for. By offset, that is one more than the reply can hold, which
    /// shows whether there are more. By cursor, it is the limit or, when a page was cut and is
    /// needed again, the size that it had.
    pub fn fetch(&self) -> usize {
        if let Some(read) = &self.sizes_read {
            read.fetch.store(true, Relaxed);
        }
        match &self.cursor {
            None => self.limit.saturating_add(1),
            Some(Cursor { page: 0, .. }) => self.limit,
            Some(Cursor { page, .. }) => *page,
        }
    }

    /// The token that [`Page::next`](crate::Page::next) or [`Text::next`](crate::Text::next) was
    /// given, or `None` for the first page.
    pub fn cursor(&self) -> Option<&str> {
        self.cursor.as_ref()?.token.as_deref()
    }

    /// Whether the body would have returned an item past the limit, had there been one. A body
    /// that has also read the limit may have dropped that item.
    pub(crate) fn has_looked_past_limit(&self) -> bool {
        let Some(read) = &self.sizes_read else { return false };
        read.fetch.load(Relaxed) && !read.limit.load(Relaxed)
    }
}

impl PartialEq for Window {
    fn eq(&self, other: &Self) -> bool {
        self.offset == other.offset && self.limit == other.limit && self.cursor == other.cursor
    }
}

impl Eq for Window {}

impl fmt::Debug for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Window")
            .field("offset", &self.offset)
            .field("limit", &self.limit)
            .field("cursor", &self.cursor)
            .finish()
    }
}
