//! The compile-time checklist.
//!
//! A macro calls each of these from a `const _` of its own, spanned on the author's tokens. A
//! function that finds something wrong panics, and rustc shows the panic as an error there. One
//! that depends on something already reported stays silent.
//!
//! Every message is one literal with one `help:` line, whose code can be pasted in: `add` it,
//! `write` it in place of what is underlined, or `remove` it.

mod bounds;
mod given;
mod input;
mod message;
mod output;
mod tool;

pub use bounds::{bounded, inner, limit, pattern};
pub use given::{default, example};
pub use input::{beside_tag, decodable, sent_by_model};
pub use message::mistake;
pub use output::{
    convertible, default_items, max_items, no_max_items, no_truncate, paging, returnable, role,
};
pub use tool::{
    at_least, field_doc, no_cause, no_effect, no_failure, no_timeout, stoppable, tool_doc, unnamed,
    unsaid_error,
};
