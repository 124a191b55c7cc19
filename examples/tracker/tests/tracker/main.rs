//! The real binary, called over Streamable HTTP and over stdio. `contract`, `evidence` and
//! `in_process` do without it.

mod contract;
mod evidence;
mod in_process;
mod limits;
mod listing;
mod paging;
mod reading;
mod reply;
mod server;
mod statuses;
mod stdio;
mod tokens;
mod writing;
