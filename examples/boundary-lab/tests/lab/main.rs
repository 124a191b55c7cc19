//! Runs the real binary, against its own servers.

#![cfg(unix)]

mod commands;
mod demo;
#[path = "../../../../verify/tests/program/finished.rs"]
mod finished;
mod run;
