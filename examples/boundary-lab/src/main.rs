//! boundary-lab

fn main() {}
