use failure_first::prelude::*;

struct Shop;

#[toolbox(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn get() {}
}

fn main() {}
