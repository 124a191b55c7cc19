#![allow(unused_variables)]

use failure_first::prelude::*;

struct Library<S>(S);

#[toolbox]
impl<S: Send + Sync + 'static> Library<S> {
    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn search(
        &self,
        /// The query.
        query: String,
    ) {
    }
}

fn main() {}
