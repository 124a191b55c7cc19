use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel), truncate(max_items = 5), errors = internal)]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn get() {}

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn read() {}
}

fn main() {}
