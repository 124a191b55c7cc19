//! What the tests stand on: a stage, its servers, and their clients.

pub mod acl;
mod certificates;
mod client;
mod deployment;
mod exchange;
mod launch;
mod relay;
mod reply;
mod server;
mod stage;
mod valkey;
mod wire;

pub use certificates::Certificates;
pub use client::{Client, Pending, Revision, opening};
pub use deployment::{Deployment, Transport};
pub use exchange::Exchange;
pub use launch::Setup;
pub use relay::Relay;
pub use reply::Reply;
pub use server::{Server, is_alive};
pub use stage::Stage;
pub use valkey::Valkey;

use std::time::{Duration, Instant};

/// How long anything may take before a test gives up on it.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Waits for `probe` to find something.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let since = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(since.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

/// Makes two tests of each function that takes a [`Stage`]: one for each store.
macro_rules! on_both_stores {
    ($($name:ident),* $(,)?) => {
        mod memory {$(
            #[test]
            fn $name() {
                super::$name($crate::rig::Stage::new());
            }
        )*}

        mod redis {$(
            #[test]
            #[ignore = "needs Valkey or Redis: run .ci/valkey"]
            fn $name() {
                super::$name($crate::rig::Stage::with_redis());
            }
        )*}
    };
}

/// Makes tests of each function that takes a [`Deployment`]: one for each way to reach a store.
macro_rules! on_each_deployment {
    ($($name:ident),* $(,)?) => {
        on_each_deployment!(@ tls, single, Tls, $($name)*);
        on_each_deployment!(@ sentinel, sentinel, Plain, $($name)*);
        on_each_deployment!(@ sentinel_with_tls, sentinel, Tls, $($name)*);
        on_each_deployment!(@ cluster, cluster, Plain, $($name)*);
        on_each_deployment!(@ cluster_with_tls, cluster, Tls, $($name)*);
    };
    (@ $module:ident, $topology:ident, $transport:ident, $($name:ident)*) => {
        mod $module {$(
            #[test]
            #[ignore = "needs Valkey or Redis: run .ci/valkey"]
            fn $name() {
                super::$name($crate::rig::Deployment::$topology($crate::rig::Transport::$transport));
            }
        )*}
    };
}
