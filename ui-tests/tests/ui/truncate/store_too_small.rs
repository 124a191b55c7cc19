use failure_first::prelude::*;

/// Builds.
#[failure_first_tool(
    effect(additive),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 8_000, store = 8_000),
)]
async fn build() -> String {
    todo!()
}

/// Tests.
#[failure_first_tool(
    effect(additive),
    timeout(cancel, after = "2s"),
    truncate(max_bytes = 8_000, store),
)]
async fn test() -> String {
    todo!()
}

struct Logs;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 8_000, store = 0))]
impl Logs {
    /// Gives the log.
    #[failure_first_tool(effect(read_only))]
    async fn log() -> String {
        todo!()
    }

    /// Gives the last log.
    #[failure_first_tool(effect(read_only), truncate(store = 4_000))]
    async fn last_log() -> String {
        todo!()
    }
}

fn main() {}
