use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(transparent, cause = "the disk failed", remedy = "Try again.")]
    Disk(std::io::Error),
    #[failure(transparent, internal)]
    Format(std::fmt::Error),
}

fn main() {}
