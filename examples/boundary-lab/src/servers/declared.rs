//! The five tools on failure-first, and the slow one again in the other two timeout modes.

use std::io::ErrorKind;
use std::path::PathBuf;

use failure_first::prelude::*;

use super::stopwatch::Stopwatch;
use super::work;

/// Finds the words of a small glossary that contain a query.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "5s"),
    truncate(max_items = 10, max_bytes = 1_000)
)]
async fn fail_param_mismatch(
    /// Text to look for.
    #[bounds(min_len = 1, max_len = 200)]
    query: String,
) -> Vec<String> {
    work::search(&query)
}

/// Reads a text file of up to 1 MB.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "5s"), truncate(max_bytes = 8_000))]
async fn fail_exec_failure(
    /// The file to read.
    #[bounds(min_len = 1, max_len = 1_000)]
    path: PathBuf,
) -> Result<String, Failure> {
    work::read(&path).await.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::not_found(
            format!("there is no file at {path:?}"),
            "Check the spelling, and retry with the path of a file that exists.",
        ),
        ErrorKind::FileTooLarge | ErrorKind::InvalidData => Failure::rejected(
            format!("{path:?} is not UTF-8 text of up to 1 MB"),
            "Retry with a small text file.",
        ),
        _ => error.into(),
    })
}

/// Does slow work.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 1_000, paging = none))]
async fn fail_timeout(
    /// How long the work takes.
    #[bounds(min = 0, max = 60)]
    seconds: u32,
    context: Context,
) -> String {
    work_with_progress(seconds, context).await
}

/// Does slow work.
#[failure_first_tool(
    effect(read_only),
    timeout(continue, after = "1s", max_run = "2m"),
    truncate(max_bytes = 1_000, paging = none)
)]
async fn fail_timeout_continue(
    /// How long the work takes.
    #[bounds(min = 0, max = 60)]
    seconds: u32,
    context: Context,
) -> String {
    work_with_progress(seconds, context).await
}

/// Does slow work.
#[failure_first_tool(effect(read_only), timeout(async, max_run = "2m"), truncate(max_bytes = 1_000, paging = none))]
async fn fail_timeout_async(
    /// How long the work takes.
    #[bounds(min = 0, max = 60)]
    seconds: u32,
    context: Context,
) -> String {
    work_with_progress(seconds, context).await
}

async fn work_with_progress(seconds: u32, context: Context) -> String {
    work::wait(seconds, |done| context.progress(done.into(), u64::from(seconds), "seconds")).await
}

/// Lists the rows of a table.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "5s"),
    truncate(max_items = 500, default_items = 100, max_bytes = 8_000)
)]
async fn fail_silent_truncation(
    /// How many rows the table has.
    #[bounds(min = 0, max = 100_000)]
    count: u32,
) -> Vec<String> {
    let watch = Stopwatch::start();
    let rows = work::rows(count).collect();
    watch.finish();
    rows
}

/// Stores names.
#[failure_first_tool(effect(additive), timeout(cancel, after = "5s"), truncate(max_bytes = 8_000))]
async fn fail_partial_success(
    /// The names to store.
    #[bounds(min_items = 1, max_items = 50, each(min_len = 1, max_len = 50))]
    items: Vec<String>,
) -> Batch<String> {
    let watch = Stopwatch::start();
    let store =
        async |item: String| work::store(&item).or_rejected("Choose another name.").map(|()| item);
    let batch = Batch::run(items, store).await;
    watch.finish();
    batch
}

fn server() -> Server {
    let tools = tools![
        fail_param_mismatch,
        fail_exec_failure,
        fail_timeout,
        fail_timeout_continue,
        fail_timeout_async,
        fail_silent_truncation,
        fail_partial_success,
    ];
    Server::new("boundary-lab", env!("CARGO_PKG_VERSION")).with_tools(tools)
}

pub async fn serve() -> anyhow::Result<()> {
    Ok(server().serve_stdio().await?)
}

#[cfg(test)]
mod contract {
    use failure_first_verify::assert_contract;

    #[tokio::test]
    async fn the_contract_has_not_changed() {
        assert_contract(&super::server(), "contract.lock").await;
    }
}

#[cfg(test)]
mod evidence {
    use failure_first_verify::Verifier;
    use serde_json::json;

    #[tokio::test]
    async fn every_failure_is_caught() {
        let report = Verifier::new(super::server())
            .example("fail_exec_failure", json!({"path": "README.md"}))
            .example("fail_partial_success", json!({"items": ["a", "b", "c", "d"]}))
            .run()
            .await;
        assert!(report.is_complete(), "{report}");
    }
}
