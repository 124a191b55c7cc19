use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(invalid, cause = "it is gone", remedy = "List them first.")]
    Without,
    #[failure(denied, field = "id", cause = "it is gone", remedy = "List them first.")]
    Needless,
}

fn main() {}
