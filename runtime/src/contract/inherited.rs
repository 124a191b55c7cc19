//! The keys of a toolbox's `truncate(..)` that apply to some of its tools only.

use super::{Contract, Keep, OutputKind, Paging};

#[derive(Clone, Copy)]
pub struct Inherited {
    pub max_items: Option<usize>,
    pub default_items: Option<usize>,
    /// `None` also if the tool has its own.
    pub keep: Option<Keep>,
    pub paging: Option<Paging>,
    pub store: Option<usize>,
}

impl Contract {
    /// Takes each key that the tool does not have itself, and that applies to it.
    #[must_use]
    pub const fn inheriting(mut self, inherited: Inherited) -> Self {
        let has_items = self.output.is_list() || matches!(self.output.kind, OutputKind::Batch);
        if self.max_items.is_none() && has_items {
            self.max_items = inherited.max_items;
        }
        if self.default_items.is_none()
            && self.output.is_list()
            && let Some(default_items) = inherited.default_items
            && !matches!(self.max_items, Some(max_items) if max_items < default_items)
        {
            self.default_items = Some(default_items);
        }
        if let Some(keep) = inherited.keep
            && !self.asks_to_page_text()
        {
            self.keep = keep;
        }
        if self.paging.is_none()
            && let Some(paging) = inherited.paging
            && self.can_page_by(paging)
        {
            self.paging = Some(paging);
        }
        if self.store.is_none()
            && let Some(store) = inherited.store
            && store > self.max_bytes
        {
            self.store = Some(store);
        }
        self
    }

    /// Such a tool must keep the head of its text.
    const fn asks_to_page_text(&self) -> bool {
        let asks_to_page = matches!(self.paging, Some(Paging::Offset)) || self.takes_window();
        asks_to_page && matches!(self.output.kind, OutputKind::Text)
    }

    const fn can_page_by(&self, paging: Paging) -> bool {
        match paging {
            Paging::None => true,
            Paging::Offset => {
                self.is_read_only() && (self.output.is_list() || self.is_head_kept_text())
            }
            Paging::Cursor => self.is_read_only() && self.can_pass_cursor(),
        }
    }
}
