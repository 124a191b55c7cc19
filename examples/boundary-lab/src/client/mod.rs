//! An rmcp client for a server in a child process, which can say why no answer came.

mod breakdown;
mod process;
mod reply;
mod wire;

use std::collections::HashSet;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientCapabilities, ClientRequest, Implementation,
    InitializeRequestParams, JsonObject, ListToolsRequest, PaginatedRequestParams, ProtocolVersion,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, PeerRequestOptions, RunningService, ServiceError,
    serve_client_with_lifecycle,
};
use serde_json::Value;
use tokio::time::timeout;

pub use self::breakdown::Breakdown;
use self::breakdown::Class;
use self::process::Process;
pub use self::process::ServerCommand;
pub use self::reply::Reply;
use self::wire::{Tap, Wire};
use crate::terminal::excerpt;

const MAX_PAGES: usize = 1_000;
/// How long to try to send a cancel to a server that may not be reading.
const CANCEL_LIMIT: Duration = Duration::from_secs(1);

/// A connection to one server. Dropping it kills the server.
pub struct Client {
    service: RunningService<RoleClient, InitializeRequestParams>,
    process: Process,
    tap: Tap,
}

impl Client {
    /// Starts the server and shakes hands, waiting up to `limit`.
    pub async fn start(command: &ServerCommand, limit: Duration) -> Result<Self, Breakdown> {
        // Most servers know only `initialize`, and some die on any other first message.
        let refusal = match Self::connect(command, ClientLifecycleMode::Initialize, limit).await {
            Err(refusal) if refusal.class == Class::Protocol => refusal,
            other => return other,
        };
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let stateless = ClientLifecycleMode::Discover { preferred_versions };
        let second_try = Self::connect(command, stateless, limit).await;
        second_try.map_err(|_| refusal)
    }

    async fn connect(
        command: &ServerCommand,
        lifecycle: ClientLifecycleMode,
        limit: Duration,
    ) -> Result<Self, Breakdown> {
        const STEP: &str = "the handshake";
        let (mut process, stdin, stdout) =
            Process::spawn(command).map_err(|error| Breakdown::start_failed(command, &error))?;
        let (wire, tap) = Wire::new(stdin, stdout);
        let identity = Implementation::new("boundary-lab", env!("CARGO_PKG_VERSION"));
        let info = InitializeRequestParams::new(ClientCapabilities::default(), identity)
            .with_protocol_version(ProtocolVersion::V_2025_11_25);

        let handshake = serve_client_with_lifecycle(info, wire, lifecycle);
        let handshake = timeout(limit, handshake);
        match process.unless_crashed(handshake).await {
            Some(Ok(Ok(service))) => Ok(Self { service, process, tap }),
            Some(Err(_)) => Err(Breakdown::timed_out(STEP, limit, &process, &tap)),
            None
            | Some(Ok(Err(
                ClientInitializeError::ConnectionClosed(_)
                | ClientInitializeError::TransportError { .. },
            ))) => Err(Breakdown::hung_up(STEP, &mut process, &tap).await),
            Some(Ok(Err(error))) => Err(Breakdown::protocol(STEP, &error.to_string())),
        }
    }

    /// The name and version that the server gave for itself.
    pub fn server_name(&self) -> Option<String> {
        let info = serde_json::to_value(&*self.service.peer_info()?).ok()?;
        let field = |name: &str| info["serverInfo"][name].as_str();
        Some(format!("{} {}", field("name")?, field("version")?))
    }

    /// Every page of the tool list, as the server wrote it.
    pub async fn list_tools(&mut self, limit: Duration) -> Result<Vec<Value>, Breakdown> {
        const STEP: &str = "tools/list";
        let mut tools = Vec::new();
        let mut cursors = HashSet::new();
        let mut cursor = None;
        loop {
            let params = PaginatedRequestParams::default().with_cursor(cursor);
            let request = ListToolsRequest::with_param(params).into();
            let reply = self.request(STEP, request, limit).await?;
            let Some(page) = reply.body()["tools"].as_array() else {
                let cause = format!("expected a list of tools, got {}", reply.body());
                return Err(Breakdown::protocol(STEP, &cause));
            };
            tools.extend_from_slice(page);
            cursor = match reply.body()["nextCursor"].as_str() {
                None | Some("") => return Ok(tools),
                Some(next) if cursors.len() < MAX_PAGES && cursors.insert(next.to_owned()) => {
                    Some(next.to_owned())
                }
                Some(_) => return Err(Breakdown::protocol(STEP, "its pages never end")),
            };
        }
    }

    /// Calls a tool. After `limit` the client gives up, and sends the server a cancel.
    pub async fn call_tool(
        &mut self,
        name: &str,
        arguments: JsonObject,
        limit: Duration,
    ) -> Result<Reply, Breakdown> {
        let step = format!("tools/call {}", excerpt(name, 80));
        let params = CallToolRequestParams::new(name.to_owned()).with_arguments(arguments);
        self.request(&step, CallToolRequest::new(params).into(), limit).await
    }

    async fn request(
        &mut self,
        step: &str,
        request: ClientRequest,
        limit: Duration,
    ) -> Result<Reply, Breakdown> {
        let Self { service, process, tap } = self;
        let exchange = async {
            let options = PeerRequestOptions::no_options();
            let mut pending = service.send_request_with_option(request, options).await?;
            if let Ok(answer) = timeout(limit, &mut pending.rx).await {
                return answer.unwrap_or(Err(ServiceError::TransportClosed));
            }
            // rmcp's own timeout only queues the cancel, which is lost if we then hang up.
            let cancel = pending.cancel(Some("the client gave up".to_owned()));
            timeout(CANCEL_LIMIT, cancel).await.ok();
            Err(ServiceError::Timeout { timeout: limit })
        };
        match process.unless_crashed(exchange).await {
            Some(Err(ServiceError::Timeout { .. })) => {
                Err(Breakdown::timed_out(step, limit, process, tap))
            }
            None | Some(Err(ServiceError::TransportClosed | ServiceError::TransportSend(_))) => {
                Err(Breakdown::hung_up(step, process, tap).await)
            }
            // rmcp's reading of the answer drops what it does not know, so take the original.
            Some(outcome) => tap.take_reply().ok_or_else(|| {
                let cause = outcome.map_or_else(|e| e.to_string(), |result| format!("{result:?}"));
                Breakdown::protocol(step, &cause)
            }),
        }
    }

    /// The last request, as it was sent.
    pub fn last_request(&self) -> Value {
        self.tap.last_request()
    }

    /// Says what the server wrote to stdout that was not JSON-RPC, if it wrote any.
    pub fn stray_output(&self) -> Option<String> {
        self.tap.stray_output()
    }

    /// The latest lines of the server's stderr.
    pub fn log(&self) -> Vec<String> {
        self.process.log()
    }

    /// Closes the server's stdin, gives it a moment to leave, and returns its log.
    pub async fn close(mut self) -> Vec<String> {
        self.service.cancellation_token().cancel();
        self.process.wait_briefly().await;
        self.process.log()
    }
}

/// Reads a `--timeout`.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0.001 to 86400, such as 2 or 0.5")
}
