//! The tools that several tests call.

use failure_first::prelude::*;
use tracing::info_span;

pub fn server() -> Server {
    Server::new("test", "1.0.0").with_tools(Tools::tools(Tools))
}

struct Tools;

#[toolbox(timeout(cancel, after = "10m"), truncate(max_bytes = 1_000))]
impl Tools {
    /// Counts from 1.
    #[failure_first_tool(effect(read_only), truncate(max_items = 3))]
    async fn count(
        /// How far.
        #[bounds(min = 1, max = 9)]
        up_to: u8,
    ) -> Vec<u8> {
        (1..=up_to).collect()
    }

    /// Makes a span in each place where work runs.
    #[failure_first_tool(effect(read_only))]
    async fn spread(context: Context) -> Result<(), Failure> {
        drop(info_span!("in the body"));
        context.spawn(async { drop(info_span!("in a task")) }).await?;
        context.spawn_blocking(|| drop(info_span!("on a thread"))).await?;
        drop(info_span!("after an await"));
        Ok(())
    }

    /// Fails with some details.
    #[failure_first_tool(effect(read_only))]
    async fn fail(
        /// How many bytes of details.
        #[bounds(min = 1, max = 9_000)]
        bytes: usize,
    ) -> Result<(), Failure> {
        Err(Failure::rejected("it failed", "Fix it.").with_details("x".repeat(bytes)))
    }

    /// Never ends by itself.
    #[failure_first_tool(effect(read_only))]
    async fn hang() {
        drop(info_span!("hanging"));
        std::future::pending().await
    }
}
