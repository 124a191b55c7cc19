//! The program `failure-first`. What is public here is for `boundary-lab`, and is no public API.

pub mod audit;
pub mod call;
mod cli;
pub mod client;
mod contract;
mod diff;
mod exit;
pub mod terminal;

pub use self::cli::main;
pub use self::exit::{exit_code, until_interrupted};
