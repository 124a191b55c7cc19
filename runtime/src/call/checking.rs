//! Where a call's arguments are checked: on the spot if that is sure to be quick, and else on a
//! thread of the pool, under the call's deadline.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;
use tracing::Instrument;

use super::wording;
use crate::contract::{Bounds, Failure, Field, Shape};
use crate::work::{Executor, PausedClock, no_thread};

/// Arguments up to about this size are checked on the spot.
const QUICK_BYTES: usize = 16 * 1024;

/// The same for a tool with a pattern, which can take microseconds for each byte.
const QUICK_BYTES_WITH_PATTERN: usize = 256;

/// How many of one tool's checks may hold a thread. A check cannot be interrupted, so one that is
/// past its deadline still counts.
const MAX_AT_ONCE: usize = 4;

/// How the checks of one tool are run.
pub(crate) struct Checking {
    /// `None` if a type that only serde knows may take any time for any size.
    quick_bytes: Option<usize>,
    /// Whether a check may run the author's `deserialize_with`, `From` or `TryFrom`.
    #[cfg_attr(not(feature = "stdio"), allow(dead_code))]
    pub has_conversion: bool,
    threads: Arc<Semaphore>,
}

impl Checking {
    pub(super) fn new(parameters: &[Field]) -> Self {
        let mut quick_bytes = Some(QUICK_BYTES);
        let mut has_conversion = false;
        Field::walk(parameters, &mut |field| {
            has_conversion |= field.is_converted;
            if is_opaque(&field.shape) {
                quick_bytes = None;
            } else if has_pattern(&field.bounds) {
                quick_bytes = quick_bytes.min(Some(QUICK_BYTES_WITH_PATTERN));
            }
        });
        Self { quick_bytes, has_conversion, threads: Arc::new(Semaphore::new(MAX_AT_ONCE)) }
    }

    pub(super) fn is_quick(&self, arguments: &Value) -> bool {
        self.quick_bytes.is_some_and(|bytes| room_after(arguments, bytes).is_some())
    }

    /// Runs `check` on a thread of the pool, and waits for it no longer than `limit`.
    pub(super) async fn on_pool<T: Send + 'static>(
        &self,
        executor: &Executor,
        limit: Duration,
        check: impl FnOnce() -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let checked = async {
            let thread = self.threads.clone().acquire_owned().await;
            let (sender, checked) = oneshot::channel();
            let runtime = executor.runtime();
            let job = async move {
                let _thread = thread;
                let _in_runtime = runtime.enter();
                _ = sender.send(check());
            };
            executor.pool.spawn_slow(job.in_current_span(), PausedClock::current(limit));
            checked.await.unwrap_or_else(|_| Err(no_thread()))
        };
        timeout(limit, checked).await.unwrap_or_else(|_| Err(wording::check_timed_out(limit)))
    }
}

fn is_opaque(shape: &Shape) -> bool {
    match shape {
        Shape::Opaque { .. } => true,
        Shape::Optional(inner) | Shape::List { item: inner, .. } => is_opaque(inner),
        Shape::Map { key, value } => is_opaque(key) || is_opaque(value),
        _ => false,
    }
}

fn has_pattern(bounds: &Bounds) -> bool {
    bounds.pattern.is_some() || bounds.each.into_iter().chain(bounds.keys).any(has_pattern)
}

/// What `value` leaves of `room`, if it fits: a byte for each value, key and byte of text.
fn room_after(value: &Value, room: usize) -> Option<usize> {
    let room = room.checked_sub(1)?;
    match value {
        Value::String(text) => room.checked_sub(text.len()),
        Value::Array(items) => items.iter().try_fold(room, |room, item| room_after(item, room)),
        Value::Object(members) => members
            .iter()
            .try_fold(room, |room, (key, value)| room_after(value, room.checked_sub(key.len())?)),
        _ => Some(room),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_counts_wherever_it_is() {
        let checking = Checking::new(&[]);
        let long = "x".repeat(QUICK_BYTES);
        assert!(checking.is_quick(&json!({"a": ["b", 1, {"c": null}]})));
        for arguments in [json!(long), json!({"a": [[long]]}), json!({&long: 1})] {
            assert!(!checking.is_quick(&arguments));
        }
    }
}
