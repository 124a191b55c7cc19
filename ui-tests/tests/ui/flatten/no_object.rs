use std::collections::HashMap;

use failure_first::prelude::*;

#[derive(ToolInput)]
enum Order {
    Newest,
}

#[derive(ToolInput)]
struct Nothing;

#[derive(ToolInput)]
struct Search {
    #[serde(flatten)]
    order: Order,
    #[serde(flatten)]
    #[bounds(default = Nothing)]
    nothing: Nothing,
    #[serde(flatten)]
    rest: HashMap<String, serde_json::Value>,
}

fn main() {}
