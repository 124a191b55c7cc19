use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem {
    #[failure(not_found, cause = "no rule {nmae}", remedy = "Send {\"id\": 1} for {name}.")]
    Gone { name: String },
    #[failure(rejected, cause = "{0:wide}", remedy = "Close it with }.")]
    Open(u8),
}

fn main() {}
