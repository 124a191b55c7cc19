use failure_first::prelude::*;

#[derive(Debug, thiserror::Error, ToolFailure)]
enum Problem {
    #[error("it is gone")]
    #[failure(not_found, remedy = " ")]
    Gone,
}

fn main() {}
