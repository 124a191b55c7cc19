use failure_first::prelude::*;

#[failure_first_tool]
async fn list_rules(keyword: String) -> Vec<String> {
    vec![keyword]
}

fn main() {}
