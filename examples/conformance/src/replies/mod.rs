//! One tool for each kind of reply, for the official clients to call.

mod failures;
mod kept;
mod lists;
mod patterns;
mod texts;
mod values;

use failure_first::ToolSet;

pub fn tools() -> ToolSet {
    lists::tools()
        .and(values::tools())
        .and(texts::tools())
        .and(kept::tools())
        .and(failures::tools())
        .and(patterns::tools())
}
