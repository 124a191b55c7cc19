use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(not_found, remedy = "List them first.")]
    Gone,
}

fn main() {}
