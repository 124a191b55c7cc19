//! Tokens to keys, signatures and lists. Nothing here knows what a key means.

mod entry;
mod function;
mod impl_block;
mod source_text;
mod tool_list;

pub(crate) use entry::{Entry, Value, entries, ungroup};
pub(crate) use function::{Function, Parameter};
pub(crate) use impl_block::{ImplBlock, Member};
pub(crate) use source_text::source_text;
pub(crate) use tool_list::ToolList;
