//! The server over real HTTP on loopback, on both revisions of the protocol.
//!
//! `alone` starts the fixture server. The others mount a [`shop::Shop`] in this process, since they
//! configure it in code and change it through its handle.

mod alone;
mod cancellation;
mod confirmation;
mod headers;
mod identity;
mod limits;
mod list_changed;
mod mounted;
mod native_tasks;
mod shop;
mod stateless;
