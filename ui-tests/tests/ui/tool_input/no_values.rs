use failure_first::prelude::*;

#[derive(ToolInput)]
enum Never {}

#[derive(ToolInput)]
union Bits {
    byte: u8,
}

fn main() {}
