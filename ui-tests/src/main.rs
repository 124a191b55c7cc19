//! ui-tests

fn main() {}
