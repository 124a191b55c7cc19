use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(not_found, denied, cause = "it is gone", remedy = "List them first.")]
    Gone,
}

fn main() {}
