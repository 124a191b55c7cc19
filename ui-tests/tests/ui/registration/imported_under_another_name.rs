use failure_first::prelude::*;

mod rules {
    use super::*;

    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    pub async fn search() {}
}

use rules::search as find;

fn main() {
    let _ = tools![find];
}
