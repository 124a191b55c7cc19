use failure_first::prelude::*;

#[derive(ToolInput)]
struct Depth(#[bounds(min = 0, max = 10, default = 1)] u8);

fn main() {}
