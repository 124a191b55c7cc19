//! The second stage: builds the model of a declaration from its syntax.
//!
//! Every error goes on the checklist, and checking goes on with a placeholder, so that one
//! `cargo check` shows them all.

mod bounds;
mod choice;
mod count;
mod doc;
mod duration;
mod effect;
mod errors;
mod failure;
mod field;
mod inherited;
mod input;
mod key;
mod keys;
mod limits;
mod listing;
mod name;
mod parameter;
mod plain;
mod rename_rule;
mod return_type;
mod rmcp_keys;
mod runtime_path;
mod schemars;
mod scope;
mod serde;
mod signature;
mod spelling;
mod template;
mod text;
mod text_lengths;
mod timeout;
mod tool;
mod toolbox;
mod truncate;
mod typo;
mod verb;

pub(crate) use bounds::Bounds;
pub(crate) use effect::EffectKind;
pub(crate) use errors::{ErrorClass, Errors};
pub(crate) use failure::{Class, FailureType, FailureVariant, HeldField, failure_type};
pub(crate) use field::{Field, Flattening};
pub(crate) use input::{Form, InputType, InputVariant, Layout, Tagging, input_type};
pub(crate) use limits::{Breaker, By, Rate};
pub(crate) use parameter::Passing;
pub(crate) use runtime_path::RuntimePath;
pub(crate) use schemars::Sides;
pub(crate) use scope::Scope;
pub(crate) use signature::Receiver;
pub(crate) use template::Template;
pub(crate) use timeout::Timeout;
pub(crate) use tool::{Tool, refuse_repeated, tool};
pub(crate) use toolbox::{Method, Toolbox, toolbox};
pub(crate) use truncate::{Keep, Paging, TruncateKeys};
