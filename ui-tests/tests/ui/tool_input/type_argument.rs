use failure_first::prelude::*;

#[derive(ToolInput)]
struct Pair<T> {
    /// The first.
    first: T,
}

struct Filter;

fn takes<T: ToolInput>() {}

fn main() {
    takes::<Pair<Filter>>();
}
