//! The real binary, called over Streamable HTTP and over stdio. Only `in_process` does without it.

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
