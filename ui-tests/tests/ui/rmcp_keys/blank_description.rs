use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    #[failure_first_tool(effect(read_only), description = " ")]
    async fn get() {}
}

fn main() {}
