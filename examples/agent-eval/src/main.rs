//! agent-eval

fn main() {}
