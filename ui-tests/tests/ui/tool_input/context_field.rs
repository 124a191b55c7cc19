use failure_first::prelude::*;

#[derive(ToolInput)]
struct Request {
    context: Context,
}

fn main() {}
