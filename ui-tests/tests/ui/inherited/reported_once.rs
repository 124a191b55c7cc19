use failure_first::prelude::*;

struct Shop;

#[toolbox(
    timeout(continue, after = "1m", max_run = "1s"),
    truncate(max_bytes = 5, max_items = 5, default_items = 6),
    errors(rejected),
)]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn get() -> String {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn list() -> Vec<u8> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(continue), truncate(keep = tail), errors(denied))]
    async fn read() -> Vec<u8> {
        todo!()
    }
}

fn main() {}
