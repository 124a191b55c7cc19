use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(transparent)]
    Other(String),
    #[failure(transparent)]
    Status { code: Box<u16> },
}

fn main() {}
