//! The harness against both real servers, with a scripted endpoint in place of a model.

mod command;
mod episodes;
mod mock;
mod published;
mod reports;
mod tasks;
