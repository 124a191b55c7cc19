//! The soak's tools that do not end well.

use failure_first::prelude::*;

use crate::kernel;

/// It counts the heap and each thread's whole stack, touched or not.
pub const MEMORY_CAP_MEBIBYTES: u64 = 256;

pub fn cap_memory() -> anyhow::Result<()> {
    kernel::cap_memory(MEMORY_CAP_MEBIBYTES << 20)
}

/// Panics.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "10s"), truncate(max_bytes = 512))]
async fn panics() -> String {
    panic!("as the soak asked")
}

/// Outlasts its deadline.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "5ms"), truncate(max_bytes = 512))]
async fn overruns() -> String {
    hold_memory().await
}

/// Runs until it is cancelled. If cancels were lost, these would soon fill the server.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
async fn waits() -> String {
    hold_memory().await
}

/// A body that is never dropped then shows in the resident memory.
async fn hold_memory() -> String {
    let held = std::hint::black_box("x".repeat(4_096));
    std::future::pending::<()>().await;
    held
}

pub fn tools() -> ToolSet {
    tools![panics, overruns, waits]
}
