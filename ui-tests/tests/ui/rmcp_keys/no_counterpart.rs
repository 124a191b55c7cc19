use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only), input_schema = schema(), output_schema = schema(), local)]
    async fn get() {}
}

fn main() {}
