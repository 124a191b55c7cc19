//! system-tests

fn main() {}
