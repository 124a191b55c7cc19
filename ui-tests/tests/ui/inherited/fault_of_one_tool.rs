use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn fine() {}

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    fn blocking() {}

    /// A tool.
    #[failure_first_tool(effect(read_only), timeout(after = "2s"))]
    fn blocking_longer() {}

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn list() -> Vec<u8> {
        todo!()
    }
}

fn main() {}
