use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(cause = "it is gone", remedy = "List them first.")]
    Gone,
}

fn main() {}
