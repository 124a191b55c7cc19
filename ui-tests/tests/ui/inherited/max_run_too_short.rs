use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(continue, after = "1s", max_run = "1m"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(after = "5m"))]
    async fn get() {}
}

fn main() {}
