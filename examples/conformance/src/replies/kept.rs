//! Replies that are cut, and whose rest is kept for `read_result`.

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::lists::lines;

pub fn tools() -> ToolSet {
    Kept::tools(Kept)
}

#[derive(Serialize, JsonSchema)]
struct Report {
    title: &'static str,
    body: String,
    numbers: Vec<u32>,
}

struct Kept;

#[toolbox(
    timeout(cancel, after = "20s"),
    truncate(max_bytes = 1000, max_items = 3, store = 100_000)
)]
impl Kept {
    /// Gives a log of a hundred lines.
    #[failure_first_tool(effect(additive))]
    async fn kept_log() -> String {
        lines(100)
    }

    /// Lists a hundred numbers.
    #[failure_first_tool(effect(additive))]
    async fn kept_numbers() -> Vec<u32> {
        (0..100).collect()
    }

    /// Handles five numbers.
    #[failure_first_tool(effect(additive))]
    async fn kept_batch() -> Batch<u32> {
        Batch::run_blocking(0..5, Ok::<_, Failure>)
    }

    /// Gives a value that does not fit.
    #[failure_first_tool(effect(additive))]
    async fn kept_report() -> Json<Report> {
        Json(Report { title: "Lines", body: lines(100), numbers: vec![1, 2] })
    }

    /// Fails with a log of a hundred lines.
    #[failure_first_tool(effect(additive))]
    async fn kept_failure() -> Result<(), Failure> {
        Err(Failure::rejected("the build failed", "Fix it.").with_details(lines(100)))
    }
}
