use failure_first::prelude::*;

#[derive(ToolInput)]
struct Filter {
    /// Whether to match whole words.
    #[serde(rename = "whole words")]
    whole: bool,
}

fn main() {}
