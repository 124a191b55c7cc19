//! The first stage: splits tokens into entries, functions and impl blocks.
//!
//! It accepts nearly anything, and knows nothing of what a key means.

pub(crate) mod attribute;
mod entry;
mod function;
mod impl_block;
mod location;
mod source_text;
pub(crate) mod tokens;
mod tool_list;
mod ungroup;

pub(crate) use entry::{Entry, Value, parse_entries};
pub(crate) use function::Function;
pub(crate) use impl_block::ImplBlock;
pub(crate) use location::{Located, Location};
pub(crate) use source_text::source_text;
pub(crate) use tool_list::{ListedTool, ToolList};
pub(crate) use ungroup::{as_literal, as_string, ungroup_expr, ungroup_type};
