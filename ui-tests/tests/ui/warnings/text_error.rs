#![deny(deprecated)]

use failure_first::prelude::*;

type Outcome<T> = Result<T, std::borrow::Cow<'static, str>>;

struct Shop;

#[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
impl Shop {
    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn owned() -> Result<u8, String> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn borrowed() -> Result<u8, &'static str> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn aliased() -> Outcome<u8> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only), errors(internal))]
    async fn meant() -> Result<u8, String> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    async fn no_text() -> std::io::Result<u8> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    #[cfg(any())]
    async fn left_out() -> Result<u8, String> {
        todo!()
    }

    /// A tool.
    #[failure_first_tool(effect(read_only))]
    #[deprecated]
    async fn old() {}
}

/// A tool.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
async fn free() -> Result<u8, String> {
    todo!()
}

fn main() {}
