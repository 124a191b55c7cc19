use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only = false))]
    async fn get_a() {}

    /// A tool.
    #[failure_first_tool(effect(additive, non_idempotent))]
    async fn add() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), strict = false)]
    async fn get_b() {}
}

fn main() {}
