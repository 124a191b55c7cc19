//! Runs the real program, against real servers and against small ones that misbehave.

#![cfg(unix)]

mod audit;
mod call;
mod diff;
mod finished;
mod http;
mod http_faults;
mod run;
mod scripted;
mod served;
mod tools;
