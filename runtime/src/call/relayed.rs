//! The results that `task_status` and `task_cancel` pass on, which decide how those two are listed.
//! The same goes for `read_result`, and the tools with `store`.
//!
//! A client refuses a success without `structuredContent` from a tool that lists an output schema.
//! So the two list none once the server has had a plain tool that makes tasks. Any list that shows
//! such a tool to a client shows them so too.

use crate::contract::{Contract, OutputKind};
use crate::output::Reply;
use crate::output::kept::Form;

/// What is known of all such tools that a server has had. A result can outlive its tool, so
/// removing one changes nothing here.
#[derive(Clone, Copy, Default)]
pub(super) struct RelayedResults {
    pub may_be_plain: bool,
    pub max_bytes: usize,
    /// The size that the description gives: that of the largest result that can be passed on.
    pub stated_bytes: usize,
}

impl RelayedResults {
    pub(super) fn include(&mut self, contract: &Contract) {
        if contract.is_task() {
            self.may_be_plain |= contract.is_plain();
            self.max_bytes = self.max_bytes.max(contract.max_bytes);
        }
        // Any tool of the author's becomes a task if it will not stop.
        if !matches!(contract.output.kind, OutputKind::Relayed | OutputKind::Excerpt) {
            self.stated_bytes = self.stated_bytes.max(contract.max_bytes);
        }
    }

    /// A page is never larger than `read_result` declares, so `max_bytes` stays as it is.
    pub(super) fn include_kept(&mut self, contract: &Contract) {
        if contract.store.is_some() {
            self.may_be_plain |= contract.is_plain();
            self.stated_bytes = self.stated_bytes.max(Form::page_bytes_for(contract.max_bytes));
        }
    }

    /// For when the limits of the tools change. They are then included again.
    pub(super) fn forget_sizes(&mut self) {
        self.max_bytes = 0;
        self.stated_bytes = 0;
    }

    /// The reply in a form that the listing allows. A plain one can come unannounced: from another
    /// replica, or from a `timeout(cancel)` tool that would not stop.
    pub(super) fn fit(self, mut reply: Reply) -> Reply {
        if let Reply::Success(success) = &mut reply {
            success.is_plain &= self.may_be_plain;
        }
        reply
    }
}
