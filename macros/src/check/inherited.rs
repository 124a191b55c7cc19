//! The keys that a `#[toolbox]` declares once for all its tools.
//!
//! A mistake in them is reported at the block. A key may leave a part to the tools, as
//! `truncate(max_items = 50)` does, unless some tool has no such key to put that part in.

use super::errors::{ERRORS, ErrorsKeys};
use super::key::Key;
use super::keys::Keys;
use super::plain::PLAIN;
use super::timeout::{TIMEOUT, TimeoutKeys};
use super::truncate::{TRUNCATE, TruncateKeys};
use crate::checklist::Checklist;
use crate::syntax::Entry;

/// Each key is `None` if the block does not have it. The default is that of a free function.
#[derive(Default)]
pub(super) struct Inherited {
    pub timeout: Option<TimeoutKeys>,
    pub truncate: Option<TruncateKeys>,
    pub errors: Option<ErrorsKeys>,
    pub plain: Option<bool>,
    /// Whether they name a generic parameter of the block.
    pub is_generic: bool,
}

impl Inherited {
    /// `tools` has the entries of each tool's own attribute.
    pub(super) fn read(
        keys: &Keys,
        tools: &[Vec<Entry>],
        is_generic: bool,
        checklist: &mut Checklist,
    ) -> Self {
        let some_tool_lacks = |key: Key| {
            tools.iter().any(|entries| !entries.iter().any(|entry| key.is_meant_by(entry)))
        };
        Self {
            timeout: TimeoutKeys::of_block(keys, some_tool_lacks(TIMEOUT), checklist),
            truncate: TruncateKeys::of_block(keys, some_tool_lacks(TRUNCATE), checklist),
            errors: ErrorsKeys::of_block(keys, some_tool_lacks(ERRORS), checklist),
            plain: keys.switch(PLAIN, checklist),
            is_generic,
        }
    }
}
