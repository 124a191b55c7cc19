use failure_first::prelude::*;

#[derive(Debug, thiserror::Error, ToolFailure)]
enum Problem {
    #[error(transparent)]
    Format(std::fmt::Error),
    #[error("the disk failed")]
    Disk(#[from] std::io::Error),
}

fn main() {}
