use failure_first::prelude::*;

struct Handle;

#[derive(ToolFailure)]
enum Problem {
    #[failure(not_found, cause = "no file {0}", remedy = "List them first.")]
    Gone(Handle),
}

fn main() {}
