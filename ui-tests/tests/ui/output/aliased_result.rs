use failure_first::prelude::*;

type Outcome<T> = Result<T, failure_first::rmcp::ErrorData>;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn get() -> Outcome<Option<u8>> {
        todo!()
    }
}

fn main() {}
