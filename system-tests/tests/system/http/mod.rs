//! The server over real HTTP on loopback, on both revisions of the protocol.
//!
//! `alone` starts the fixture server. The others mount a [`shop::Shop`] in this process, since they
//! configure it in code and change it through its handle.

mod accept;
mod alone;
mod cancellation;
mod confirmation;
mod connections;
mod headers;
mod identity;
mod limits;
mod list_changed;
mod mounted;
mod native_tasks;
mod paths;
mod request_ids;
mod sessions;
mod shares;
mod shop;
mod stateless;
mod wrapping;
