//! Every sentence that the library says to a model.
//!
//! A model acts on the last instruction that it reads, so a fix is one imperative sentence that
//! names the parameter or the tool to use. Descriptions are paid for on every request, and stay short.

mod arguments;
mod description;
mod echo;
mod failures;
mod notices;
mod tasks;

pub(crate) use arguments::*;
pub(crate) use description::*;
pub(crate) use echo::*;
pub(crate) use failures::*;
pub(crate) use notices::*;
pub(crate) use tasks::*;
