//! Syntax to model. Every mistake goes on the checklist, and none returns early.

mod bounds;
mod duration;
mod failure;
mod field;
mod input;
mod keys;
mod limits;
mod scope;
mod serde;
mod signature;
mod spelling;
mod template;
mod timeout;
mod tool;
mod toolbox;
mod truncate;

pub(crate) use bounds::Bounds;
pub(crate) use failure::{Class, FailureType, failure};
pub(crate) use field::Field;
pub(crate) use input::{Form, Input, Variant, input};
pub(crate) use scope::Scope;
pub(crate) use signature::{Passing, Receiver};
pub(crate) use template::Template;
pub(crate) use timeout::Timeout;
pub(crate) use tool::{Tool, refuse_repeated, tool};
pub(crate) use toolbox::{Toolbox, toolbox};
