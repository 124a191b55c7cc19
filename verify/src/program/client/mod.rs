//! An rmcp client for a server in a child process or at a URL, which can say why no answer came.

mod breakdown;
mod http;
mod link;
mod process;
mod reply;
mod server;
mod tap;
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
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::time::timeout;

pub use self::breakdown::Breakdown;
use self::breakdown::Class;
pub(crate) use self::http::Endpoint;
use self::http::Remote;
use self::link::Link;
use self::process::Process;
pub use self::process::ServerCommand;
pub use self::reply::Reply;
use self::server::Location;
pub use self::server::Server;
pub(crate) use self::server::{Revision, ServerOptions};
use self::tap::Tap;
use self::wire::Wire;
use crate::program::terminal::excerpt;

/// The longest line on stdout, and the largest response over HTTP.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
const MAX_PAGES: usize = 1_000;
/// How long to try to send a cancel to a server that may not be reading.
const CANCEL_LIMIT: Duration = Duration::from_secs(1);
/// How long to wait for a server to delete its session.
const CLOSE_LIMIT: Duration = Duration::from_secs(5);

/// A connection to one server. Dropping it kills a server that it started.
pub struct Client {
    service: RunningService<RoleClient, InitializeRequestParams>,
    link: Link,
    tap: Tap,
    /// Set while the transport lacks the schemas that say which arguments also go in headers.
    must_list_tools: bool,
}

impl Client {
    /// Starts or reaches the server and shakes hands, waiting up to `limit`.
    pub async fn start(server: &Server, limit: Duration) -> Result<Self, Breakdown> {
        if let Some(revision) = server.revision {
            return Self::connect(&server.location, revision, limit).await;
        }
        // Most servers know only `initialize`, and some die on any other first message.
        let refusal = match Self::connect(&server.location, Revision::Initialize, limit).await {
            Err(refusal) if refusal.class == Class::Protocol => refusal,
            other => return other,
        };
        let second_try = Self::connect(&server.location, Revision::Discover, limit).await;
        second_try.map_err(|_| refusal)
    }

    async fn connect(
        location: &Location,
        revision: Revision,
        limit: Duration,
    ) -> Result<Self, Breakdown> {
        let tap = Tap::default();
        match location {
            Location::Command(command) => {
                let (process, stdin, stdout) = Process::spawn(command)
                    .map_err(|error| Breakdown::start_failed(command, &error))?;
                let wire = Wire::new(stdin, stdout, &tap);
                Self::shake_hands(wire, Link::Stdio(process), tap, revision, limit).await
            }
            Location::Url(endpoint) => {
                let (remote, transport) = Remote::new(endpoint, &tap)?;
                Self::shake_hands(transport, Link::Http(remote), tap, revision, limit).await
            }
        }
    }

    async fn shake_hands(
        transport: impl Transport<RoleClient> + 'static,
        mut link: Link,
        tap: Tap,
        revision: Revision,
        limit: Duration,
    ) -> Result<Self, Breakdown> {
        const STEP: &str = "the handshake";
        let identity = Implementation::new("failure-first", env!("CARGO_PKG_VERSION"));
        let info = InitializeRequestParams::new(ClientCapabilities::default(), identity)
            .with_protocol_version(ProtocolVersion::V_2025_11_25);
        let lifecycle = match revision {
            Revision::Initialize => ClientLifecycleMode::Initialize,
            Revision::Discover => ClientLifecycleMode::Discover {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            },
        };
        let must_list_tools = revision == Revision::Discover && matches!(link, Link::Http(_));

        let handshake = serve_client_with_lifecycle(info, transport, lifecycle);
        let handshake = timeout(limit, handshake);
        match link.unless_broken(handshake).await {
            Some(Ok(Ok(service))) => Ok(Self { service, link, tap, must_list_tools }),
            Some(Err(_)) => Err(link.timed_out(STEP, limit, &tap)),
            None
            | Some(Ok(Err(
                ClientInitializeError::ConnectionClosed(_)
                | ClientInitializeError::TransportError { .. },
            ))) => Err(link.hung_up(STEP, &tap).await),
            Some(Ok(Err(error))) => Err(link.protocol_error(STEP, &error.to_string())),
        }
    }

    /// The name and version that the server gave for itself.
    pub(crate) fn server_name(&self) -> Option<String> {
        let info = serde_json::to_value(&*self.service.peer_info()?).ok()?;
        let field = |name: &str| info["serverInfo"][name].as_str();
        Some(format!("{} {}", field("name")?, field("version")?))
    }

    /// What the server tells a model about itself.
    pub(crate) fn instructions(&self) -> Option<String> {
        self.service.peer_info()?.instructions.clone()
    }

    /// Every page of the tool list, as the server wrote it.
    pub(crate) async fn list_tools(&mut self, limit: Duration) -> Result<Vec<Value>, Breakdown> {
        const STEP: &str = "tools/list";
        self.must_list_tools = false;
        let mut tools = Vec::new();
        let mut cursors = HashSet::new();
        let mut cursor = None;
        loop {
            let params = PaginatedRequestParams::default().with_cursor(cursor);
            let request = ListToolsRequest::with_param(params).into();
            let reply = self.request(STEP, request, limit).await?;
            let Some(page) = reply.body()["tools"].as_array() else {
                let cause = format!("expected a list of tools, got {}", reply.body());
                return Err(self.link.protocol_error(STEP, &cause));
            };
            tools.extend_from_slice(page);
            cursor = match reply.body()["nextCursor"].as_str() {
                None | Some("") => return Ok(tools),
                Some(next) if cursors.len() < MAX_PAGES && cursors.insert(next.to_owned()) => {
                    Some(next.to_owned())
                }
                Some(_) => return Err(self.link.protocol_error(STEP, "its pages never end")),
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
        if self.must_list_tools {
            self.list_tools(limit).await?;
        }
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
        let Self { service, link, tap, .. } = self;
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
        let outcome = match link.unless_broken(exchange).await {
            Some(Err(ServiceError::Timeout { .. })) => {
                return Err(link.timed_out(step, limit, tap));
            }
            None | Some(Err(ServiceError::TransportClosed | ServiceError::TransportSend(_))) => {
                return Err(link.hung_up(step, tap).await);
            }
            Some(outcome) => outcome,
        };
        // rmcp's reading of the answer drops what it does not know, so take the original.
        match (tap.take_reply(), outcome) {
            (Some(reply), _) => Ok(reply),
            // rmcp makes up an error for a stream that ends without an answer.
            (None, Err(ServiceError::McpError(_))) if matches!(link, Link::Http(_)) => {
                Err(link.hung_up(step, tap).await)
            }
            (None, Err(error)) => Err(link.protocol_error(step, &error.to_string())),
            (None, Ok(result)) => Err(link.protocol_error(step, &format!("{result:?}"))),
        }
    }

    /// The last request, as it was sent.
    pub fn last_request(&self) -> Value {
        self.tap.last_request()
    }

    /// Says what the server wrote to stdout that was not JSON-RPC, if it wrote any.
    pub(crate) fn stray_output(&self) -> Option<String> {
        self.tap.stray_output()
    }

    /// The latest lines of the server's stderr.
    pub fn log(&self) -> Vec<String> {
        self.link.log()
    }

    /// Closes the server's stdin or ends the session, gives that a moment, and returns the log.
    pub async fn close(mut self) -> Vec<String> {
        self.service.cancellation_token().cancel();
        match &mut self.link {
            Link::Stdio(process) => _ = process.wait_briefly().await,
            Link::Http(_) => _ = timeout(CLOSE_LIMIT, self.service.waiting()).await,
        }
        self.link.log()
    }
}

/// Reads a `--timeout`.
pub(crate) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0.001 to 86400, such as 2 or 0.5")
}
