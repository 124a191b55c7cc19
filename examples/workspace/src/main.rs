//! workspace

fn main() {}
