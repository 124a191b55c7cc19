//! Every macro at work in edition 2021, where `failure-first` is known as `mcp`.

#![deny(warnings)]

use mcp::prelude::*;

#[derive(ToolInput)]
#[tool_input(crate = mcp)]
struct Even(#[bounds(min = 0, max = 100)] u8);

#[derive(ToolFailure)]
#[tool_failure(crate = "mcp")]
#[failure(invalid, field = "number", cause = "{0} is odd", remedy = "Send an even number.")]
struct Odd(u8);

/// Halves a number.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1m"),
    truncate(max_bytes = 512),
    crate = ::mcp,
)]
async fn halve(
    /// The number.
    number: Even,
) -> Result<u8, Odd> {
    match number.0 % 2 {
        0 => Ok(number.0 / 2),
        _ => Err(Odd(number.0)),
    }
}

struct Edition(u16);

#[toolbox(crate = mcp)]
impl Edition {
    /// Gives the edition. `gen` is a keyword only from 2024 on.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn gen(&self) -> u16 {
        self.0
    }
}

/// All the tools of this crate.
pub fn all() -> ToolSet {
    tools![halve].and(Edition::tools(Edition(2021)))
}

#[doc(hidden)]
pub use mcp as __mcp;

/// Declares a tool in a crate that need not know `failure-first` at all.
#[macro_export]
#[rustfmt::skip]
macro_rules! echo_tool {
    ($name:ident) => {
        /// Gives back a number.
        #[$crate::__mcp::failure_first_tool(
            effect(read_only),
            timeout(cancel, after = "1m"),
            truncate(max_bytes = 512),
            crate = $crate::__mcp,
        )]
        async fn $name(
            /// The number.
            #[bounds(min = 0, max = 9)]
            number: u8,
        ) -> u8 {
            number
        }
    };
}
