//! The five tools in ordinary rmcp style: typed parameters, doc comments, schema bounds,
//! annotations, and `?` on every error. Nothing here is careless.

use std::path::PathBuf;

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ErrorData, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stopwatch::Stopwatch;
use super::work;

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// Text to look for.
    #[schemars(length(min = 1, max = 200))]
    query: String,
}

#[derive(Deserialize, JsonSchema)]
struct Read {
    /// The file to read.
    path: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
struct Wait {
    /// How long the work takes.
    #[schemars(range(max = 60))]
    seconds: u32,
}

#[derive(Deserialize, JsonSchema)]
struct List {
    /// How many rows the table has.
    #[schemars(range(max = 100_000))]
    count: u32,
    /// The most rows to return. 100 if left out.
    #[schemars(range(min = 1, max = 500))]
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Store {
    /// The names to store.
    #[schemars(length(min = 1, max = 50))]
    items: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Items {
    items: Vec<String>,
}

#[derive(Clone)]
struct Lab;

#[tool_router]
impl Lab {
    /// Finds the words of a small glossary that contain a query.
    #[tool(annotations(read_only_hint = true))]
    fn fail_param_mismatch(&self, Parameters(Search { query }): Parameters<Search>) -> Json<Items> {
        Json(Items { items: work::search(&query) })
    }

    /// Reads a text file of up to 1 MB.
    #[tool(annotations(read_only_hint = true))]
    async fn fail_exec_failure(
        &self,
        Parameters(Read { path }): Parameters<Read>,
    ) -> Result<String, ErrorData> {
        let text = work::read(&path).await;
        text.map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    /// Does slow work.
    #[tool(annotations(read_only_hint = true))]
    async fn fail_timeout(&self, Parameters(Wait { seconds }): Parameters<Wait>) -> String {
        work::wait(seconds, |_| ()).await
    }

    /// Lists the rows of a table.
    #[tool(annotations(read_only_hint = true))]
    fn fail_silent_truncation(
        &self,
        Parameters(List { count, limit }): Parameters<List>,
    ) -> Json<Items> {
        let watch = Stopwatch::start();
        let items = work::rows(count).take(limit.unwrap_or(100)).collect();
        watch.finish();
        Json(Items { items })
    }

    /// Stores names.
    #[tool(annotations(read_only_hint = false, destructive_hint = false))]
    fn fail_partial_success(
        &self,
        Parameters(Store { items }): Parameters<Store>,
    ) -> Result<Json<Items>, String> {
        let watch = Stopwatch::start();
        let stored = items.iter().try_for_each(|item| {
            work::store(item).map_err(|error| format!("could not store {item:?}: {error}"))
        });
        watch.finish();
        stored.map(|()| Json(Items { items }))
    }
}

#[tool_handler(name = "boundary-lab-naive")]
impl ServerHandler for Lab {}

pub async fn serve() -> anyhow::Result<()> {
    Lab.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
