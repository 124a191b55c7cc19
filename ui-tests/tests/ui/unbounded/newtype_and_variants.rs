use failure_first::prelude::*;

#[derive(ToolInput)]
struct Name(String);

#[derive(ToolInput)]
enum Target {
    Id(u64),
    Path {
        /// Where it is.
        path: String,
    },
}

fn main() {}
