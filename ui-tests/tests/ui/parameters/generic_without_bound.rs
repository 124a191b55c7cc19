#![allow(unused_variables)]

use failure_first::prelude::*;

struct Library<K>(K);

#[toolbox]
impl<K: Send + Sync + 'static> Library<K> {
    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn search(
        &self,
        /// The key.
        key: K,
    ) {
    }
}

fn main() {}
