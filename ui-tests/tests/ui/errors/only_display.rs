use failure_first::prelude::*;

type Outcome = Result<u8, char>;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn spelt_out() -> Result<u8, char> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn aliased() -> Outcome {
        todo!()
    }
}

fn main() {}
