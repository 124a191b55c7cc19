use failure_first::prelude::*;

struct Shelf;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Counts.
    #[failure_first_tool(effect(read_only), plain)]
    async fn count() -> usize {
        todo!()
    }

    /// Reads.
    #[failure_first_tool(effect(read_only), plain = 1)]
    async fn read() -> String {
        todo!()
    }

    /// Draws.
    #[failure_first_tool(effect(read_only), plain(false))]
    async fn draw() -> Media {
        todo!()
    }
}

fn main() {}
