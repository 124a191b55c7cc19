use failure_first::prelude::*;

struct Library<T>(T);

#[toolbox]
impl<T: Send + Sync + 'static> Library<T> {
    /// Searches.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
    async fn search(
        &self,
    ) -> T {
        todo!()
    }
}

fn main() {}
