use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(transparent)]
    Gone,
    #[failure(transparent)]
    Unreadable(String, std::io::Error),
}

fn main() {}
