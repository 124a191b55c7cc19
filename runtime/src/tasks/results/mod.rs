//! Kept results: the whole of what a reply was cut from, for `read_result` to read.

mod memory;

use std::ops::Range;

pub(super) use self::memory::MemoryResults;
use super::store::StoreFuture;
use super::{Tasks, wording};
use crate::contract::Failure;
use crate::output::Reply;
use crate::output::kept::{Form, Overflow, Slice};
use crate::work::{Caller, Work, log};

/// A result counts as at least this many bytes, so that the caps also bound how many there are.
const MIN_COUNTED_BYTES: u64 = 1_000;

/// All that is known of a kept result, but for its text.
#[derive(Clone)]
pub(crate) struct ResultRecord {
    pub id: String,
    pub owner: String,
    pub tool: String,
    pub form: Form,
}

impl ResultRecord {
    /// What it counts against the caps.
    pub(super) fn counted_bytes(&self) -> u64 {
        self.form.len.max(MIN_COUNTED_BYTES)
    }
}

/// Each method is atomic. A result never changes, and goes only when it expires.
pub(super) trait ResultStore: Send + Sync {
    /// `false` if it would pass the cap of its owner, or that of all.
    fn put(&self, record: ResultRecord, text: String) -> StoreFuture<'_, bool>;

    fn record<'a>(&'a self, id: &'a str) -> StoreFuture<'a, Option<ResultRecord>>;

    /// A part of the text, which is not empty. `None` if the result has gone.
    fn bytes<'a>(&'a self, id: &'a str, range: Range<u64>) -> StoreFuture<'a, Option<Vec<u8>>>;
}

impl Tasks {
    /// Stores the result that `reply` was cut from, if there is one. Only once the store has it
    /// is the reply one that names it.
    pub(super) async fn keep_result(&self, mut reply: Reply, work: &Work) -> Reply {
        let Some(overflow) = reply.take_overflow() else { return reply };
        let Overflow { id, text, form, reply_if_kept } = *overflow;
        let record =
            ResultRecord { id, owner: work.caller.owner(), tool: work.tool.to_string(), form };
        match self.store.results().put(record, text).await {
            Ok(true) => reply_if_kept,
            Ok(false) => {
                log::error(format_args!(
                    "a result of {} was not kept: its {} bytes would pass result_bytes or result_bytes_per_caller",
                    work.tool, form.len
                ));
                reply
            }
            // The store has logged that it is down.
            Err(_) => reply,
        }
    }

    /// A result of `caller`'s. One of another caller is as unknown as one that never was.
    pub(crate) async fn find_result(
        &self,
        id: &str,
        caller: &Caller,
    ) -> Result<ResultRecord, Failure> {
        let record = self.store.results().record(id).await?;
        record.filter(|record| record.owner == caller.owner()).ok_or_else(wording::unknown_result)
    }

    /// The whole characters in `range`, which is within the result.
    pub(crate) async fn read_result(
        &self,
        record: &ResultRecord,
        range: Range<u64>,
    ) -> Result<Slice, Failure> {
        let start = range.start;
        let bytes = if range.is_empty() {
            Vec::new()
        } else {
            let bytes = self.store.results().bytes(&record.id, range).await?;
            bytes.ok_or_else(wording::unknown_result)?
        };
        Slice::new(start, bytes, &record.form).ok_or_else(wording::result_unreadable)
    }
}
