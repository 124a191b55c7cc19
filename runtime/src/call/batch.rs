//! Several items with an outcome each.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Serialize;

use crate::contract::{Failure, Output, OutputKind};
use crate::output::{
    ItemOutcome, Ledger, Partial, Precedence, Recovered, ReplyContext, Returned, ToolOutput,
    schema_of,
};
use crate::sync::{lock, try_lock};
use crate::work::{self, Role, Work};

/// The outcome of each of several items, so that one failure hides no success, nor the reverse.
///
/// A batch is made from its inputs, and the call keeps hold of it. So even after a deadline, a
/// cancel or a panic, the reply says which items were done, which were in flight
/// (`OUTCOME_UNKNOWN`) and which were never started (`NOT_ATTEMPTED`).
///
/// ```
/// use failure_first::prelude::*;
///
/// /// Deletes files.
/// #[failure_first_tool(
///     effect(destructive, idempotent),
///     timeout(cancel, after = "10s"),
///     truncate(max_bytes = 8_000),
/// )]
/// async fn delete(
///     /// The files to delete.
///     #[bounds(min_items = 1, max_items = 50, each(min_len = 1, max_len = 500))]
///     paths: Vec<String>,
/// ) -> Batch<String> {
///     Batch::run(paths, async |path| std::fs::remove_file(&path).map(|()| path)).await
/// }
/// # let _ = tools![delete];
/// ```
///
/// For items that run side by side, or whose label is not their `Display`, make the batch with
/// [`new`](Self::new), and call [`start`](Self::start) and [`record`](Self::record) for each.
///
/// A batch finds its call if it is made in the body, or in what the body starts with
/// [`Context::spawn`](crate::Context::spawn) or [`spawn_blocking`](crate::Context::spawn_blocking).
/// One that is made on any other thread is the call's only once it is returned. While a batch has
/// items to go, it is the one that the call accounts for, and any other is a part of its items.
pub struct Batch<T> {
    shared: Arc<Shared<T>>,
    work: Option<Arc<Work>>,
    hint: Option<String>,
    /// Set if this is the batch that its call accounts for.
    hold: Option<Hold>,
}

/// Notes when the body lets go of its batch.
struct Hold {
    is_held: Arc<AtomicBool>,
    work: Arc<Work>,
}

impl Drop for Hold {
    fn drop(&mut self) {
        // A body that is stopped or panics has not chosen to.
        if !self.work.stop.is_asked() && !std::thread::panicking() {
            self.is_held.store(false, SeqCst);
        }
    }
}

/// The part of a batch that its call keeps hold of.
struct Shared<T> {
    labels: Vec<String>,
    state: Mutex<State<T>>,
    is_held: Arc<AtomicBool>,
}

struct State<T> {
    outcomes: Vec<ItemOutcome<T>>,
    done: u64,
}

impl<T: Serialize + Send + 'static> Batch<T> {
    /// A batch with one item for each label, none of them attempted.
    pub fn new(labels: impl IntoIterator<Item: Display>) -> Self {
        let labels: Vec<_> = labels.into_iter().map(|label| label.to_string()).collect();
        let outcomes = labels.iter().map(|_| ItemOutcome::NotAttempted).collect();
        let state = Mutex::new(State { outcomes, done: 0 });
        let is_held = Arc::new(AtomicBool::new(true));
        let shared = Arc::new(Shared { labels, state, is_held: is_held.clone() });
        let work = work::current();
        let context = work.as_ref().and_then(|work| work.reply_context());
        let is_accounted_for = context.is_some_and(|context| context.offer_batch(shared.clone()));
        let hold = work.clone().filter(|_| is_accounted_for).map(|work| Hold { is_held, work });
        Self { shared, work, hint: None, hold }
    }

    /// Runs `action` on each input in turn. An input's `Display` is its label.
    pub async fn run<I, F, E>(
        inputs: impl IntoIterator<Item = I>,
        mut action: impl FnMut(I) -> F,
    ) -> Self
    where
        I: Display,
        F: Future<Output = Result<T, E>>,
        E: Into<Failure>,
    {
        let inputs: Vec<_> = inputs.into_iter().collect();
        let batch = Self::new(&inputs);
        for (index, input) in inputs.into_iter().enumerate() {
            work::yield_if_stopped().await;
            batch.start(index);
            batch.record(index, action(input).await);
        }
        batch
    }

    /// Like [`run`](Self::run), for a body that is not async. It starts no item once the call is
    /// told to stop.
    pub fn run_blocking<I: Display, E: Into<Failure>>(
        inputs: impl IntoIterator<Item = I>,
        mut action: impl FnMut(I) -> Result<T, E>,
    ) -> Self {
        let inputs: Vec<_> = inputs.into_iter().collect();
        let batch = Self::new(&inputs);
        for (index, input) in inputs.into_iter().enumerate() {
            if batch.work.as_ref().is_some_and(|work| work.stop.tell(Role::Body)) {
                break;
            }
            batch.start(index);
            batch.record(index, action(input));
        }
        batch
    }

    /// Marks the item at `index` as in flight. Call it before anything that has an effect.
    ///
    /// # Panics
    ///
    /// If there is no such item.
    pub fn start(&self, index: usize) {
        self.set(index, ItemOutcome::InFlight);
    }

    /// Gives the item at `index` its outcome.
    ///
    /// # Panics
    ///
    /// If there is no such item.
    pub fn record<E: Into<Failure>>(&self, index: usize, result: Result<T, E>) {
        let outcome = match (result.map_err(Into::into), &self.work) {
            (Ok(value), _) => ItemOutcome::Succeeded(value),
            // The item gave up because the call was told to stop, at some unknown point.
            (Err(failure), _) if failure.inner.is_stop => ItemOutcome::InFlight,
            (Err(failure), Some(work)) => ItemOutcome::Failed(work.redact_item(failure)),
            (Err(failure), None) => ItemOutcome::Failed(failure),
        };
        self.set(index, outcome);
    }

    /// Records that the item at `index` succeeded.
    pub fn succeed(&self, index: usize, value: T) {
        self.record(index, Ok::<_, Failure>(value));
    }

    /// Records that the item at `index` failed.
    pub fn fail(&self, index: usize, failure: impl Into<Failure>) {
        self.record(index, Err(failure));
    }

    fn set(&self, index: usize, outcome: ItemOutcome<T>) {
        let mut state = lock(&self.shared.state);
        let is_done = outcome.is_done();
        let was_done = std::mem::replace(&mut state.outcomes[index], outcome).is_done();
        state.done = state.done + u64::from(is_done) - u64::from(was_done);
        if is_done && let Some(Hold { work, .. }) = &self.hold {
            work.progress.count(state.done, self.shared.labels.len() as u64);
        }
    }

    /// Adds advice for the model.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Each label with its outcome, if it has one, for a test that calls the tool's function directly.
    pub fn into_outcomes(self) -> Vec<(String, Option<Result<T, Failure>>)> {
        let outcomes = std::mem::take(&mut lock(&self.shared.state).outcomes);
        let results = outcomes.into_iter().map(|outcome| match outcome {
            ItemOutcome::Succeeded(value) => Some(Ok(value)),
            ItemOutcome::Failed(failure) => Some(Err(failure)),
            ItemOutcome::NotAttempted | ItemOutcome::InFlight => None,
        });
        self.shared.labels.iter().cloned().zip(results).collect()
    }
}

impl<T> fmt::Debug for Batch<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Batch").field("labels", &self.shared.labels).finish_non_exhaustive()
    }
}

impl<T: Serialize + Send> Partial for Shared<T> {
    fn recover(&self, context: &ReplyContext, _: &Failure) -> Option<Recovered> {
        let state = try_lock(&self.state)?;
        Ledger::new(&self.labels, &state.outcomes).account(context).map(Recovered::Account)
    }

    fn precedence(&self) -> Precedence {
        if !self.is_held.load(SeqCst) {
            return Precedence::Latest;
        }
        let is_done =
            try_lock(&self.state).is_some_and(|state| state.done == self.labels.len() as u64);
        if is_done { Precedence::OverValues } else { Precedence::OverAll }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema + Send + 'static> ToolOutput for Batch<T> {
    const OUTPUT: Output = Output::new(OutputKind::Batch, Some(schema_of::<T>));
    const ERASE: fn(Self) -> Returned = |Self { shared, work, hint, .. }| {
        // A batch that was made on another thread meets its call only now.
        if work.is_none()
            && let Some(work) = work::current()
        {
            for outcome in &mut lock(&shared.state).outcomes {
                if let ItemOutcome::Failed(failure) = outcome {
                    *failure = work.redact_item(failure.clone());
                }
            }
        }
        Returned::value(move |context| {
            // If every item has failed, the reply is a failure, and this is its account.
            context.set_partial(shared.clone());
            let state = lock(&shared.state);
            Ledger::new(&shared.labels, &state.outcomes).reply(context, hint.as_deref())
        })
    };
}
