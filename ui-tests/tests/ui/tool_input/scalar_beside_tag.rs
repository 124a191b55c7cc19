use failure_first::prelude::*;

#[derive(ToolInput)]
#[serde(tag = "kind")]
enum Target {
    Flag(bool),
}

fn main() {}
