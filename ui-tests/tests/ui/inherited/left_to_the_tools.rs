use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(after = "1s"), truncate(max_items = 5))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(cancel), truncate(max_bytes = 512))]
    async fn get() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(continue), truncate(keep = tail))]
    async fn read() {}
}

fn main() {}
