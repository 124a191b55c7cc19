//! The tool on turbomcp.

use turbomcp::http::{HttpConfig, router};
use turbomcp::prelude::*;
use workload::{Found, Query};

#[derive(Clone)]
struct Rules;

#[server(name = "bench", version = "1.0.0")]
impl Rules {
    /// Finds rules by the start of their name.
    #[tool]
    async fn find_rules(&self, prefix: String, min_score: u8, limit: usize) -> Json<Found> {
        Json(Query { prefix, min_score, limit }.answer())
    }
}

pub async fn stdio() -> anyhow::Result<()> {
    Ok(Rules.run_stdio().await?)
}

pub async fn http() -> anyhow::Result<()> {
    Ok(workload::serve_http(router(Rules.into_server().build(), HttpConfig::new())).await?)
}
