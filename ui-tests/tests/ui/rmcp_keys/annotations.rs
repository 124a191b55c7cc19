use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(annotations(title = "Find", read_only_hint = true, open_world_hint = false))]
    async fn run() {}

    /// A tool.
    #[failure_first_tool(annotations(destructive_hint = false, idempotent_hint = true))]
    async fn get_a() {}

    /// A tool.
    #[failure_first_tool(annotations(read_only_hint = false))]
    async fn get_b() {}

    /// A tool.
    #[failure_first_tool(effect(additive), annotations(title = "Add"))]
    async fn add() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), annotations(read_only_hint = true))]
    async fn get_c() {}
}

fn main() {}
