//! The real binary, called over Streamable HTTP and over stdio.

mod listing;
mod reading;
mod reply;
mod server;
mod stdio;
mod tokens;
mod writing;
