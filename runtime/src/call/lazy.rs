//! A list that is pulled no further than the reply needs.

use std::fmt;
use std::sync::{Arc, Mutex};

use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt};
use schemars::JsonSchema;
use serde::Serialize;

use crate::contract::{Code, Failure, Output, OutputKind};
use crate::output::{
    Encode, List, Partial, Recovered, Remarks, ReplyContext, Returned, ReturnedKind, Shaped,
    Source, ToolOutput, items_to_skip, remarks, schema_of,
};
use crate::sync::{lock, try_lock};
use crate::work::yield_if_stopped;

/// A list from an iterator or a stream, pulled only until the page is full.
///
/// The iterator may block. If a read-only tool's source fails or meets its deadline midway, the
/// reply has the items found so far, with `complete: false` and the cause. In a tool with
/// `truncate(store = ..)`, it is pulled on past the page, until it ends or has passed `store`.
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
    const OUTPUT: Output = Output::new(OutputKind::List, Some(schema_of::<T>));
    const ERASE: fn(Self) -> Returned = |Self { source, total, remarks }| {
        let source = source.map(|item| item.map(|item| Box::new(item) as Pulled)).boxed();
        let lazy = Lazy { source, total, remarks };
        Returned(ReturnedKind::Lazy(Box::new(|context| Box::pin(pull(lazy, context)))))
    };
}

/// The page so far. It is shared, so that a deadline can get at it even while the source blocks.
struct PageSoFar {
    list: List<Pulled>,
    source: Source,
}

async fn pull(mut lazy: Lazy<Pulled>, context: Arc<ReplyContext>) -> Shaped {
    let holds_all = !context.contract.takes_window() && lazy.remarks.cut.is_none();
    let (least, most) = lazy.source.size_hint();
    let counted = (holds_all && most == Some(least)).then_some(least as u64);
    let source =
        Source { total: lazy.total.or(counted), remarks: lazy.remarks, ..Source::default() };
    let page = Arc::new(Mutex::new(PageSoFar { list: List::new(&context), source }));
    if context.contract.is_read_only() {
        context.set_partial(page.clone());
    }

    let skip = items_to_skip(&context);
    let mut pulled = 0;
    let is_exhausted = loop {
        // A source that is always ready would otherwise never let the call be stopped.
        yield_if_stopped().await;
        let Some(item) = lazy.source.next().await.transpose()? else { break true };
        pulled += 1;
        if pulled > skip && !lock(&page).list.offer(item, &context)? {
            break false;
        }
    };
    context.clear_partial();
    let PageSoFar { list, source } = &mut *lock(&page);
    if is_exhausted && holds_all && lazy.total.is_none() {
        source.total = Some(pulled as u64);
    }
    list.reply(&context, source)
}

impl Partial for Mutex<PageSoFar> {
    fn recover(&self, context: &ReplyContext, failure: &Failure) -> Option<Recovered> {
        let PageSoFar { list, source } = &mut *try_lock(self)?;
        if list.consumed() == 0 || failure.code() == Code::TaskCancelled {
            return None;
        }
        source.interrupted = Some(format!("{}: {}", failure.code(), failure.cause()));
        Some(Recovered::Success(Box::new(list.reply(context, source).ok()?)))
    }

    /// To recover it is to end the page.
    fn is_account(&self) -> bool {
        false
    }
}
