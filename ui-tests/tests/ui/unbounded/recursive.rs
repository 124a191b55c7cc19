use failure_first::prelude::*;

#[derive(ToolInput)]
struct Tree {
    /// The subtrees.
    children: Vec<Tree>,
    /// The next tree.
    next: Option<Box<Self>>,
    /// The text.
    label: String,
}

fn main() {}
