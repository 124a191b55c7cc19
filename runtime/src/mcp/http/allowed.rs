//! The hosts and origins that a server takes requests for.

use http::Uri;
use http::uri::Authority;

use super::limits::Limits;
use crate::error::Error;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// A server's limits over HTTP, and which `Host` and `Origin` headers it takes. Any other gets 403.
///
/// Loopback names are always allowed, and so is the IP address given to
/// [`serve_http`](crate::Server::serve_http). By default nothing else is, so that a web page cannot
/// reach a local server by DNS rebinding. A request without `Origin` is not from a page, and passes.
///
/// An entry that no header could match, such as `*.example.com`, is an error when the server starts.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Http {
    hosts: Vec<String>,
    origins: Vec<String>,
    pub(super) is_stateless: bool,
    pub(super) limits: Limits,
}

impl Http {
    /// Loopback only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows a `Host`, such as `mcp.example.com` or `mcp.example.com:8443`. Without a port it
    /// means any.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Allows an `Origin`, such as `https://app.example.com`. Without a port it means the scheme's
    /// own; `:*` means any.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.origins.push(origin.into());
        self
    }

    /// Keeps no sessions for clients of the older revision, so that any replica can take any
    /// request. Those clients then get no `list_changed`, and cannot be asked for confirmation.
    ///
    /// Groups that are [on demand](crate::ToolSet::on_demand) are then listed from the start, as
    /// `enable_tools` would reach neither the other replicas nor those clients.
    pub fn stateless(mut self) -> Self {
        self.is_stateless = true;
        self
    }

    /// Finds the entries that could never match. rmcp would drop one without a word, and then refuse
    /// the clients that it was meant for.
    pub(super) fn check(&self) -> Result<(), Error> {
        let hosts = self.hosts.iter().filter(|host| !is_host(host)).map(|host| {
            format!(
                "cannot allow the host {host:?}: give one name, with or without a port, \
                 as in \"mcp.example.com\""
            )
        });
        let origins = self.origins.iter().filter(|origin| with_port(origin).is_none()).map(|origin| {
            format!(
                "cannot allow the origin {origin:?}: give a scheme and one name, with or without \
                 a port, as in \"https://app.example.com\""
            )
        });
        Error::unless_none(&Vec::from_iter(hosts.chain(origins).chain(self.limits.problems())))
    }

    pub(super) fn hosts(&self) -> impl Iterator<Item = &str> {
        LOOPBACK.into_iter().chain(self.hosts.iter().map(String::as_str))
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = String> {
        let local = LOOPBACK.map(|host| [format!("http://{host}:*"), format!("https://{host}:*")]);
        local
            .into_iter()
            .flatten()
            .chain(self.origins.iter().filter_map(|origin| with_port(origin)))
    }
}

fn is_host(text: &str) -> bool {
    text.parse::<Authority>().is_ok_and(|host| {
        !text.contains(['*', '@']) && (host.host() == text || host.port().is_some())
    })
}

/// The origin with its scheme's own port, since to rmcp no port means any. `None` if this is no origin.
fn with_port(origin: &str) -> Option<String> {
    let origin = origin.trim_end_matches('/').to_ascii_lowercase();
    let fixed = origin.strip_suffix(":*").unwrap_or(&origin);
    let (scheme, _) = fixed.split_once("://").filter(|(_, host)| is_host(host))?;
    let has_port = fixed.parse::<Uri>().ok()?.port().is_some();
    let is_any_port = fixed != origin;
    if has_port && is_any_port {
        return None;
    }
    let port = match scheme {
        _ if has_port || is_any_port => "",
        "https" => ":443",
        "http" => ":80",
        _ => "",
    };
    Some(format!("{origin}{port}"))
}
