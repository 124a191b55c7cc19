use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(internal, remedy = "Try again.")]
    Broken,
}

fn main() {}
