//! Runs the real binary, against its own servers and against small ones written in `sh`.

#![cfg(unix)]

mod audit;
mod call;
mod demo;
mod run;
mod scripted;
