//! What a tool declares, and how it fails: the words that every other layer shares.

mod arguments;
mod bounds;
pub mod checklist;
mod cursor;
mod errors;
mod failure;
mod fallback_bounds;
mod field;
mod inherited;
mod limits;
mod member;
mod opaque;
pub(crate) mod text;
mod tool;
mod window;
pub(crate) mod wording;

pub use bounds::{Bounds, Literal, Number, Pattern};
pub(crate) use cursor::{Cursor, MAX_OFFSET};
pub use errors::Errors;
pub use failure::{Classifier, Code, Failure, OrRejected, Registration, ToolFailure, transparent};
pub(crate) use failure::{Fault, Remedy, Retry, Stage};
pub(crate) use field::Presence;
pub use field::{Derived, Field, Form, Layout, Shape, Tagging, Variant};
pub use inherited::Inherited;
pub use limits::{Limits, ToolLimits};
pub(crate) use member::ANY_KEY;
pub use opaque::Format;
pub(crate) use opaque::{Choices, OpaqueKind};
pub(crate) use tool::SchemaOf;
pub use tool::{Breaker, By, Contract, Effect, Keep, Output, OutputKind, Paging, Rate, Timeout};
pub use window::Window;
