use failure_first::prelude::*;

#[derive(ToolInput)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Shape {
    Dot,
    DOT,
    Line {
        /// Whether it is dashed.
        kind: bool,
    },
    #[serde(rename = "line")]
    Stroke,
}

fn main() {}
