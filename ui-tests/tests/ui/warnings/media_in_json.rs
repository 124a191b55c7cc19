#![deny(deprecated)]

use failure_first::prelude::*;

type Picture = Result<Media, Failure>;

struct Studio;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
impl Studio {
    /// Draws.
    #[failure_first_tool(effect(read_only))]
    async fn draw() -> Result<Media, Failure> {
        todo!()
    }

    /// Draws, behind an alias.
    #[failure_first_tool(effect(read_only))]
    async fn aliased() -> Picture {
        todo!()
    }

    /// Draws and explains.
    #[failure_first_tool(effect(read_only))]
    async fn explain() -> (String, Option<Media>) {
        todo!()
    }

    /// Draws for a program.
    #[failure_first_tool(effect(read_only), plain = false)]
    async fn meant() -> Media {
        todo!()
    }

    /// Gives a link, which loses nothing in JSON.
    #[failure_first_tool(effect(read_only))]
    async fn link() -> Link {
        todo!()
    }
}

fn main() {}
