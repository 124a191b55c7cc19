//! The server over real HTTP on loopback, on both revisions of the protocol.

mod client;
mod exchange;
mod shop;

mod alone;
mod cancellation;
mod confirmation;
mod headers;
mod identity;
mod limits;
mod list_changed;
mod mounted;
mod native_tasks;
mod stateless;

use std::time::Duration;

/// Turns a hang into a failure, with room for a loaded machine.
async fn soon<F: IntoFuture>(future: F) -> F::Output {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("it happens within a minute")
}
