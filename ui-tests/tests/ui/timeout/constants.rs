use std::time::Duration;

use failure_first::prelude::*;

const HOUR: Duration = Duration::from_secs(3_600);
const SECONDS: u64 = 5;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(after = Duration::ZERO))]
    async fn too_short() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), rate(calls = 1, per = Duration::MAX))]
    async fn too_long() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(continue, after = HOUR, max_run = "1h"))]
    async fn out_of_order() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(after = SECONDS))]
    async fn no_duration() {}
}

fn main() {}
