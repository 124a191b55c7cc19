//! The compared tool on rmcp's own macros.

use std::sync::Arc;

use anyhow::Result;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use tokio::io::{AsyncRead, AsyncWrite};
use workload::{Found, Query};

/// It keeps its router, which a bare `#[tool_handler]` would build again for every call.
#[derive(Clone)]
struct Rules(Arc<ToolRouter<Self>>);

#[tool_router]
impl Rules {
    fn new() -> Self {
        Self(Arc::new(Self::tool_router()))
    }

    /// Finds rules by the start of their name.
    #[tool(annotations(read_only_hint = true))]
    async fn find_rules(&self, Parameters(query): Parameters<Query>) -> Json<Found> {
        Json(query.answer())
    }
}

#[tool_handler(router = self.0)]
impl ServerHandler for Rules {}

pub async fn serve(
    streams: (impl AsyncRead + Send + Unpin + 'static, impl AsyncWrite + Send + Unpin + 'static),
) -> Result<()> {
    Rules::new().serve(streams).await?.waiting().await?;
    Ok(())
}

pub fn router() -> axum::Router {
    let rules = Rules::new();
    let service = StreamableHttpService::new(
        move || Ok(rules.clone()),
        Arc::<LocalSessionManager>::default(),
        StreamableHttpServerConfig::default().with_json_response(true),
    );
    axum::Router::new().route_service("/mcp", service)
}
