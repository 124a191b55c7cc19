use failure_first::prelude::*;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool]
    async fn get_user() {}

    /// A tool.
    #[failure_first_tool]
    async fn delete_user() {}

    /// A tool.
    #[failure_first_tool]
    async fn get_or_create_user() {}

    /// A tool.
    #[failure_first_tool(name = "purge")]
    async fn list_old() {}

    /// A tool.
    #[failure_first_tool(name = "get_all")]
    async fn drain() {}

    #[failure_first_tool(description = "Lists.")]
    async fn list() {}
}

fn main() {}
