#![deny(deprecated)]

use failure_first::prelude::*;

/// Draws.
#[failure_first_tool(timeout(cancel, after = "2s"))]
async fn get_chart() -> Media {
    todo!()
}

struct Shelf;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Reads.
    #[failure_first_tool]
    async fn get_text() -> std::io::Result<String> {
        todo!()
    }
}

fn main() {}
