use failure_first::prelude::*;

#[derive(ToolInput)]
struct Labelled<T> {
    /// The label.
    label: String,
    value: T,
}

fn main() {}
