use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect)]
    async fn delete_a() {}

    /// A tool.
    #[failure_first_tool(effect())]
    async fn delete_b() {}

    /// A tool.
    #[failure_first_tool(efect = true)]
    async fn delete_c() {}

    /// A tool.
    #[failure_first_tool(effect = additive)]
    async fn get_a() {}

    /// A tool.
    #[failure_first_tool(destructive)]
    async fn get_b() {}

    /// A tool.
    #[failure_first_tool(effect(writes))]
    async fn get_c() {}

    /// A tool.
    #[failure_first_tool(effect(idempotent))]
    async fn get_d() {}
}

fn main() {}
