use failure_first::prelude::*;

#[derive(ToolFailure)]
#[failure(not_found)]
enum Problem {
    #[failure(not_found, cause = "it is gone", remedy = "List them first.")]
    Gone,
}

fn main() {}
