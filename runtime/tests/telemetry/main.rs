//! Spans, metrics and observers, through OpenTelemetry's SDK and its in-memory exporters.
//!
//! They need the global subscriber and meter provider, and so are a program of their own.

mod fields;
mod late_work;
mod metrics;
mod observer;
mod parents;
mod rig;
mod secrets;
mod spans;
mod tools;
mod wrapped;
