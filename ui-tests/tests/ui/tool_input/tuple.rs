use failure_first::prelude::*;

#[derive(ToolInput)]
enum Shape {
    Point(bool, bool),
}

fn main() {}
