use failure_first::prelude::*;

#[derive(Debug, ToolFailure)]
enum Problem {
    #[failure(not_found, cause = "it is gone", remedy = "List them first.")]
    Gone,
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("it is gone")
    }
}

impl std::error::Error for Problem {}

fn main() {}
