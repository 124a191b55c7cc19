use failure_first::prelude::*;

#[derive(ToolInput)]
#[serde(untagged)]
enum Target {
    Named {
        /// Whether to match whole words.
        #[serde(default, alias = "strict")]
        exact: bool,
    },
}

fn main() {}
