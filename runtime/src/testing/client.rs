//! A real MCP client, joined to the server by a pipe in memory.

use std::fmt;

use rmcp::model::{CallToolRequestParams, CallToolResult, ProtocolVersion, Tool};
use rmcp::service::RunningService;
use rmcp::{ClientLifecycleMode, Peer, RoleClient, ServiceExt};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::error::Error;
use crate::mcp::Server;

/// rmcp's client, talking to a [`Server`]. Dropping it ends the session.
pub struct Client(RunningService<RoleClient, ()>);

/// What a call was answered with.
#[derive(Clone, Debug)]
pub struct Reply(CallToolResult);

impl Client {
    /// Connects on revision 2025-11-25, as most clients do.
    pub async fn connect(server: Server) -> Result<Self, Error> {
        Self::open(server, ClientLifecycleMode::Initialize).await
    }

    /// Connects on the stateless revision 2026-07-28.
    pub async fn connect_stateless(server: Server) -> Result<Self, Error> {
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        Self::open(server, ClientLifecycleMode::Discover { preferred_versions }).await
    }

    async fn open(server: Server, lifecycle: ClientLifecycleMode) -> Result<Self, Error> {
        server.check()?;
        let (ours, theirs) = tokio::io::duplex(64 * 1024);
        tokio::spawn(async move {
            if let Ok(service) = server.serve(theirs).await {
                _ = service.waiting().await;
            }
        });
        rmcp::serve_client_with_lifecycle((), ours, lifecycle).await.map(Self).map_err(Error::new)
    }

    /// Connects to a server anywhere, such as the standard output and input of a child process.
    pub async fn over(
        reader: impl AsyncRead + Send + Unpin + 'static,
        writer: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Result<Self, Error> {
        ().serve((reader, writer)).await.map(Self).map_err(Error::new)
    }

    /// The tools, as a client is shown them.
    ///
    /// # Panics
    ///
    /// If the server answers with a protocol error.
    pub async fn tools(&self) -> Vec<Tool> {
        self.0.list_all_tools().await.unwrap_or_else(|error| panic!("tools/list failed: {error}"))
    }

    /// Calls a tool. `arguments` is an object, or `null` to send none.
    ///
    /// # Panics
    ///
    /// If `arguments` is anything else, or the server answers with a protocol error, as it does
    /// for an unknown tool. To look at such an error, use [`peer`](Self::peer).
    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        let mut request = CallToolRequestParams::new(tool.to_owned());
        request.arguments = match arguments {
            Value::Object(arguments) => Some(arguments),
            Value::Null => None,
            other => panic!("arguments are an object, not {other}"),
        };
        Reply(
            self.0
                .call_tool(request)
                .await
                .unwrap_or_else(|error| panic!("calling {tool} failed: {error}")),
        )
    }

    /// rmcp's peer, for any other request.
    pub fn peer(&self) -> &Peer<RoleClient> {
        self.0.peer()
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").finish_non_exhaustive()
    }
}

impl Reply {
    /// The text block, which is what most models read.
    pub fn text(&self) -> &str {
        self.0.content.iter().find_map(|block| block.as_text()).map_or("", |block| &block.text)
    }

    /// Whether `isError` is set.
    pub fn is_error(&self) -> bool {
        self.0.is_error == Some(true)
    }

    /// The object of a success; `null` for a failure. That of a `plain` tool is
    /// `_meta["failure-first/reply"]`, which has no `text`: see [`body`](Self::body).
    pub fn json(&self) -> &Value {
        self.0.structured_content.as_ref().unwrap_or_else(|| self.meta("failure-first/reply"))
    }

    /// The text that the tool returned, without what the library put around it, whether the tool is
    /// `plain` or not. It is empty if there is none.
    pub fn body(&self) -> &str {
        if self.meta("failure-first/reply").is_null() {
            return self.json()["text"].as_str().unwrap_or_default();
        }
        self.text().split_once("\n\n").map_or("", |(_, body)| body)
    }

    /// `_meta["failure-first/failure"]` of a failure; `null` for a success.
    pub fn failure(&self) -> &Value {
        self.meta("failure-first/failure")
    }

    /// The code of a failure, such as `PARAM_MISSING`.
    pub fn code(&self) -> Option<&str> {
        self.failure()["code"].as_str()
    }

    /// The whole result, with any media blocks.
    pub fn result(&self) -> &CallToolResult {
        &self.0
    }

    fn meta(&self, key: &str) -> &Value {
        self.0.meta.as_ref().and_then(|meta| meta.get(key)).unwrap_or(&Value::Null)
    }
}

impl From<CallToolResult> for Reply {
    fn from(result: CallToolResult) -> Self {
        Self(result)
    }
}
