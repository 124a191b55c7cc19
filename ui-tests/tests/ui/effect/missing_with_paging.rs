use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(truncate(paging = offset))]
    async fn recent_log() -> String {
        todo!()
    }
}

fn main() {}
