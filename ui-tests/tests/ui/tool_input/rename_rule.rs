use failure_first::prelude::*;

#[derive(ToolInput)]
#[serde(rename_all = "camel_case")]
enum Mode {
    Fast,
}

fn main() {}
