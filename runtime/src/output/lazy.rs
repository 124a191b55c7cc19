//! A list that is pulled no further than the reply needs.

use std::fmt;
use std::sync::{Arc, Mutex};

use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt};
use schemars::JsonSchema;
use serde::Serialize;

use super::items::Encode;
use super::list::{List, Source, items_to_skip};
use super::{
    Frame, Kind, Recovered, Remains, Remarks, Returned, Shaped, ToolOutput, json, remarks,
};
use crate::contract::{Output, OutputKind};
use crate::failure::{Code, Failure};
use crate::lock;

/// A list from an iterator or a stream, pulled only until the page is full.
///
/// The iterator may block. If a read-only tool's source fails or meets its deadline midway, the
/// reply has the items found so far, with `complete: false` and the cause.
///
/// ```
/// use failure_first::prelude::*;
///
/// /// Lists the lines of the log.
/// #[failure_first_tool(
///     effect(read_only),
///     timeout(cancel, after = "5s"),
///     truncate(max_items = 200, max_bytes = 8_000),
/// )]
/// async fn log_lines() -> Result<Lazy<String>, Failure> {
///     let file = std::io::BufReader::new(std::fs::File::open("app.log")?);
///     Ok(Lazy::try_new(std::io::BufRead::lines(file)))
/// }
/// # let _ = tools![log_lines];
/// ```
pub struct Lazy<T> {
    source: BoxStream<'static, Result<T, Failure>>,
    total: Option<u64>,
    remarks: Remarks,
}

impl<T: Send + 'static> Lazy<T> {
    /// From an iterator.
    pub fn new(items: impl IntoIterator<Item = T, IntoIter: Send + 'static>) -> Self {
        Self::stream(stream::iter(items))
    }

    /// From an iterator that can fail. The first error ends the list.
    pub fn try_new<E: Into<Failure> + 'static>(
        items: impl IntoIterator<Item = Result<T, E>, IntoIter: Send + 'static>,
    ) -> Self {
        Self::try_stream(stream::iter(items))
    }

    /// From a stream.
    pub fn stream(items: impl Stream<Item = T> + Send + 'static) -> Self {
        Self::try_stream(items.map(Ok::<T, Failure>))
    }

    /// From a stream that can fail. The first error ends the list.
    pub fn try_stream<E: Into<Failure> + 'static>(
        items: impl Stream<Item = Result<T, E>> + Send + 'static,
    ) -> Self {
        let source = items.map(|item| item.map_err(Into::into)).boxed();
        Self { source, total: None, remarks: Remarks::default() }
    }

    /// Says how many items the whole source has, where its size hint does not.
    #[must_use]
    pub fn total(mut self, total: u64) -> Self {
        self.total = Some(total);
        self
    }

    remarks!();

    /// Pulls every item, for a test that calls the tool's function directly.
    pub async fn collect(self) -> Result<Vec<T>, Failure> {
        futures::TryStreamExt::try_collect(self.source).await
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lazy").field("total", &self.total).finish_non_exhaustive()
    }
}

type Pulled = Box<dyn Encode + Send>;

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema + Send + 'static> ToolOutput for Lazy<T> {
    const OUTPUT: Output = Output::new(OutputKind::List, Some(json::schema_of::<T>));
    const ERASE: fn(Self) -> Returned = |Self { source, total, remarks }| {
        let source = source.map(|item| item.map(|item| Box::new(item) as Pulled)).boxed();
        let lazy = Lazy { source, total, remarks };
        Returned(Kind::Lazy(Box::new(|frame| Box::pin(pull(lazy, frame)))))
    };
}

/// The page so far, where a deadline can get at it even while the source blocks.
struct SoFar(Mutex<(List<Pulled>, Source)>);

async fn pull(mut lazy: Lazy<Pulled>, frame: Arc<Frame>) -> Shaped {
    let holds_all = !frame.contract.takes_window() && lazy.remarks.cut.is_none();
    let (least, most) = lazy.source.size_hint();
    let counted = (holds_all && most == Some(least)).then_some(least as u64);
    let source =
        Source { total: lazy.total.or(counted), remarks: lazy.remarks, ..Source::default() };
    let so_far = Arc::new(SoFar(Mutex::new((List::new(&frame), source))));
    if frame.contract.is_read_only() {
        *lock(&frame.remains) = Some(so_far.clone());
    }

    let (skip, mut pulled) = (items_to_skip(&frame), 0);
    let is_exhausted = loop {
        // A source that is always ready would otherwise never let the call be stopped.
        crate::run::yield_if_stopped().await;
        let Some(item) = lazy.source.next().await.transpose()? else { break true };
        pulled += 1;
        if pulled > skip && !lock(&so_far.0).0.offer(item, &frame)? {
            break false;
        }
    };
    *lock(&frame.remains) = None;
    let (list, source) = &mut *lock(&so_far.0);
    if is_exhausted && holds_all && lazy.total.is_none() {
        source.total = Some(pulled as u64);
    }
    list.reply(&frame, source)
}

impl Remains for SoFar {
    fn recover(&self, frame: &Frame, failure: &Failure) -> Option<Recovered> {
        let mut page = crate::try_lock(&self.0)?;
        let (list, source) = &mut *page;
        if list.consumed() == 0 || failure.code() == Code::TaskCancelled {
            return None;
        }
        source.interrupted = Some(format!("{}: {}", failure.code(), failure.cause()));
        list.reply(frame, source).ok().map(Recovered::Reply)
    }
}
