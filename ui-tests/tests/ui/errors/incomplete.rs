use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only), errors(remedy = "Ask."))]
    async fn no_class() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), errors(not_found))]
    async fn no_remedy() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), errors(internal, remedy = "Ask."))]
    async fn needless_remedy() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), errors(denied, remedy = ""))]
    async fn blank_remedy() {}
}

fn main() {}
