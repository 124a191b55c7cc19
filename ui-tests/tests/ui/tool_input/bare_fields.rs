use failure_first::prelude::*;

#[derive(ToolInput)]
struct Filter {
    tag: String,
    exact: bool,
}

fn main() {}
