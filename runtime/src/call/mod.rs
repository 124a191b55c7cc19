//! A server's tools without the protocol: which there are, who may call them, and the way of a call.
//!
//! Start at [`Dispatcher::call`]. The types that a body uses to talk to its call are here too.

mod admit;
mod batch;
mod built_in;
mod catalog;
mod checking;
mod confirm;
mod context;
mod dispatcher;
mod kept_results;
mod lazy;
mod listing;
mod overrides;
mod policy;
mod registry;
mod relayed;
mod tool;
pub(crate) mod tool_set;
mod wording;

pub use self::batch::Batch;
pub(crate) use self::catalog::GroupState;
pub(crate) use self::confirm::confirm_unchecked;
pub use self::context::Context;
pub(crate) use self::dispatcher::{Call, Dispatcher, NotRun, Permission};
pub use self::lazy::Lazy;
pub(crate) use self::listing::ListedTool;
pub use self::policy::{Access, ToolInfo};
pub(crate) use self::registry::Registry;
pub(crate) use self::tool::RegisteredTool;
pub use self::tool::{Tool, body};
pub use self::tool_set::ToolSet;
pub(crate) use self::wording::{duplicate_tool, unknown_name};
