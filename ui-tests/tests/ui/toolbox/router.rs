use failure_first::prelude::*;

struct Shelf;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Empties it.
    #[failure_first_tool(effect(destructive))]
    async fn clear() {}
}

#[toolbox(router = read_tools, timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Looks at it.
    #[failure_first_tool(effect(read_only))]
    async fn show() {}
}

fn main() {
    let _ = Shelf::tools(Shelf).and(Shelf::read_tools(Shelf));
}
