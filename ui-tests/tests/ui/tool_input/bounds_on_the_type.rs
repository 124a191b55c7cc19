use failure_first::prelude::*;

#[derive(ToolInput)]
#[bounds(min_len = 1, max_len = 100)]
struct Name(String);

fn main() {}
