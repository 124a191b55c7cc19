//! Timeouts, tasks, child processes, stdio and HTTP, against real servers.
//!
//! A body ends only when the test opens its gate, so the order of events is the test's to decide,
//! however slow the machine. The tests look at processes through `/proc`.
#![cfg(target_os = "linux")]

#[macro_use]
mod rig;

mod backpressure;
mod confirmation_state;
mod cut_short;
mod details;
mod fairness;
mod http;
mod joins;
mod kept_results;
mod logging;
mod malformed;
mod native_tasks;
mod outside_crate;
mod plain;
mod processes;
mod races;
mod redis_acl;
mod redis_cluster;
mod redis_connection;
mod redis_failover;
mod redis_format;
mod redis_rates;
mod redis_refusals;
mod redis_released;
mod redis_replicas;
mod redis_sentinel;
mod redis_tls;
mod reply_shapes;
mod secret_ways;
mod secrets;
mod sent_arguments;
mod shutdown;
mod stdio;
mod stopping;
mod tasks;
mod threads;
mod traces;
mod wide;
