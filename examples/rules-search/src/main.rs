//! rules-search

fn main() {}
