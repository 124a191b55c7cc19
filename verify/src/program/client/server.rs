//! Which server a command is for.

use clap::{Args, ValueEnum};

use super::http::Endpoint;
use super::process::ServerCommand;
use crate::program::exit::UsageError;

#[derive(Args)]
pub struct ServerOptions {
    /// An http:// or https:// URL, or the command that starts a stdio server. Quotes group the
    /// words of a command, but no shell runs it
    #[arg(long, alias = "url", value_name = "URL|CMD")]
    server: String,
    // Parsed later, as clap quotes a value that it refuses.
    /// A header for every request to the URL, such as a token. May be repeated
    #[arg(long = "header", value_name = "'NAME: VALUE'")]
    headers: Vec<String>,
    /// Speak only this revision of MCP [default: the older, and the newer if that is refused]
    #[arg(long, value_name = "REVISION")]
    protocol: Option<Revision>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Revision {
    #[value(name = "2025-11-25")]
    Initialize,
    #[value(name = "2026-07-28")]
    Discover,
}

/// A server, and how to speak to it.
pub struct Server {
    pub(super) location: Location,
    /// `None` for whichever it takes.
    pub(super) revision: Option<Revision>,
}

pub enum Location {
    Command(ServerCommand),
    Url(Endpoint),
}

impl ServerOptions {
    pub fn server(&self) -> Result<Server, UsageError> {
        Server::new(&self.server, &self.headers, self.protocol)
    }
}

impl Server {
    /// `location` is a URL or a command.
    pub fn new(
        location: &str,
        headers: &[String],
        revision: Option<Revision>,
    ) -> Result<Self, UsageError> {
        let location = if Endpoint::is_url(location) {
            Location::Url(Endpoint::new(location, headers).map_err(UsageError::new)?)
        } else if headers.is_empty() {
            Location::Command(location.parse().map_err(UsageError::new)?)
        } else {
            return Err(UsageError::new(
                "a header is for a URL, which starts with http:// or https://. \
                 To give a command a token, write `env NAME=value CMD`",
            ));
        };
        Ok(Self { location, revision })
    }

    pub fn is_stdio(&self) -> bool {
        matches!(self.location, Location::Command(_))
    }

    /// The server's `text`, without the value of any header that it was sent.
    pub fn conceal(&self, text: &str) -> String {
        match &self.location {
            Location::Command(_) => text.to_owned(),
            Location::Url(endpoint) => endpoint.conceal(text),
        }
    }
}

impl From<ServerCommand> for Server {
    fn from(command: ServerCommand) -> Self {
        Self { location: Location::Command(command), revision: None }
    }
}
