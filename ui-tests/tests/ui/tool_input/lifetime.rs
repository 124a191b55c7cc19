use failure_first::prelude::*;

#[derive(ToolInput)]
struct Filter<'a> {
    /// The tag.
    tag: &'a str,
}

fn main() {}
