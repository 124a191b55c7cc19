use failure_first::prelude::*;

struct Library;

trait Search {
    async fn search(&self);
}

#[toolbox]
impl Search for Library {
    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn search(&self) {}
}

fn main() {}
