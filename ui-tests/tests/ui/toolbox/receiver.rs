use failure_first::prelude::*;

struct Library;

#[toolbox]
impl Library {
    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn search(&mut self) {}

    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn close(self) {}
}

fn main() {}
