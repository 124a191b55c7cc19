use failure_first::prelude::*;

struct Library(std::cell::Cell<u8>);

#[toolbox]
impl Library {
    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn search(&self) {}
}

fn main() {}
