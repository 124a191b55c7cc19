//! What can go wrong over HTTP, and what the user is told of it.

use std::error::Error;

use http::StatusCode;

use super::endpoint::{Endpoint, without_query};
use crate::program::client::MAX_MESSAGE_BYTES;
use crate::program::client::breakdown::{Breakdown, Class};
use crate::program::terminal::excerpt;

const CHECK_URL: &str = "Check that the URL is the server's Streamable HTTP endpoint, \
                         which often ends in /mcp.";
const CHECK_WORK: &str = "Check its log, and what it did, before you retry.";

/// Why a request has no answer. Each text is another program's.
#[derive(Clone)]
pub enum Fault {
    Unreachable(String),
    /// The TLS handshake failed.
    Tls(String),
    NotHttp,
    Redirect {
        status: StatusCode,
        location: String,
    },
    Status {
        status: StatusCode,
        body: String,
    },
    /// A 404 to a request of a session.
    SessionEnded,
    HtmlPage,
    /// A success that holds no answer to the request.
    NotAnAnswer(String),
    /// An event stream that cannot be parsed.
    BadStream(String),
    TooLarge,
    EndedEarly,
}

impl Fault {
    pub fn of_request(error: &hyper_util::client::legacy::Error) -> Self {
        let causes = || std::iter::successors(error.source(), |cause| source_of(*cause));
        let innermost = causes().last().unwrap_or(error).to_string();
        let is_parse = |cause: &(dyn Error + 'static)| {
            cause.downcast_ref().is_some_and(hyper::Error::is_parse)
        };
        if causes().any(|cause| cause.is::<rustls::Error>()) {
            Self::Tls(innermost)
        } else if error.is_connect() {
            Self::Unreachable(innermost)
        } else if causes().any(is_parse) {
            Self::NotHttp
        } else {
            Self::EndedEarly
        }
    }

    pub fn into_breakdown(self, step: &str, endpoint: &Endpoint) -> Breakdown {
        let quote = |text: &str| excerpt(&endpoint.conceal(text), 300);
        let (class, message) = match self {
            Self::Unreachable(cause) => (
                Class::Unreachable,
                format!(
                    "could not connect to {endpoint}: {}. Check the host and the port, \
                     and that the server is running.",
                    quote(&cause),
                ),
            ),
            Self::Tls(cause) => (
                Class::Unreachable,
                format!(
                    "no TLS connection to {endpoint}: {}. Check that the port serves HTTPS, under \
                     this name. To trust a private CA, set SSL_CERT_FILE to its certificate.",
                    quote(&cause),
                ),
            ),
            Self::NotHttp => (
                Class::Protocol,
                format!(
                    "{endpoint} did not answer {step} in HTTP. \
                     Check the port, and whether it needs https://."
                ),
            ),
            Self::Redirect { status, location } => (
                Class::Protocol,
                format!(
                    "{endpoint} answered {step} with {status}, to `{}`. No redirect is followed: \
                     if you trust that address, give it in place of this one.",
                    quote(without_query(&location)),
                ),
            ),
            Self::Status { status, body } => {
                let (class, remedy) = class_and_remedy(status, endpoint);
                let body = quote(&body);
                let said = if body.is_empty() { body } else { format!(": `{body}`") };
                (class, format!("{endpoint} answered {step} with {status}{said}. {remedy}"))
            }
            Self::SessionEnded => (
                Class::Disconnected,
                format!(
                    "{endpoint} no longer knew its session at {step} (404 Not Found). Retry. \
                     If it has replicas, check that all of a session's requests reach the same one."
                ),
            ),
            Self::HtmlPage => (
                Class::Protocol,
                format!(
                    "{endpoint} answered {step} with an HTML page. {CHECK_URL} \
                     If the page is a login, send a token with --header."
                ),
            ),
            Self::NotAnAnswer(body) => {
                let body = quote(&body);
                let sent = if body.is_empty() { "nothing".to_owned() } else { format!("`{body}`") };
                (
                    Class::Protocol,
                    format!(
                        "{endpoint} sent {sent} in place of a JSON-RPC answer to {step}. {CHECK_URL}"
                    ),
                )
            }
            Self::BadStream(cause) => (
                Class::Protocol,
                format!(
                    "{endpoint} answered {step} with an event stream that is malformed: {}. {CHECK_URL}",
                    quote(&cause),
                ),
            ),
            Self::TooLarge => (
                Class::Protocol,
                format!(
                    "the answer to {step} is over {} MiB, which is all that is read. \
                     Ask for less, or have the server page its replies.",
                    MAX_MESSAGE_BYTES >> 20,
                ),
            ),
            Self::EndedEarly => (
                Class::Disconnected,
                format!(
                    "the response from {endpoint} ended before it answered {step}. \
                     A proxy's timeout can cause that, as can the server. {CHECK_WORK}"
                ),
            ),
        };
        Breakdown::new(class, message)
    }
}

fn class_and_remedy(status: StatusCode, endpoint: &Endpoint) -> (Class, &'static str) {
    match status {
        StatusCode::UNAUTHORIZED if endpoint.headers.is_empty() => {
            (Class::Refused, "Send a token, with --header 'Authorization: Bearer TOKEN'.")
        }
        StatusCode::UNAUTHORIZED => (
            Class::Refused,
            "Check the token in --header: its header, its scheme, and whether it has expired.",
        ),
        StatusCode::FORBIDDEN => (
            Class::Refused,
            "Check that the token in --header may do this, and that the server allows this host name.",
        ),
        StatusCode::TOO_MANY_REQUESTS => (Class::Refused, "Wait, then retry."),
        StatusCode::PAYLOAD_TOO_LARGE => (Class::Protocol, "Send shorter arguments."),
        StatusCode::BAD_REQUEST => (
            Class::Protocol,
            "Check that the URL is the server's MCP endpoint, and try the other --protocol.",
        ),
        _ if status.is_server_error() => (Class::ServerError, CHECK_WORK),
        _ => (Class::Protocol, CHECK_URL),
    }
}

/// Like `Error::source`, but it does not pass over the error that an `io::Error` wraps.
fn source_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<std::io::Error>() {
        Some(error) => Some(error.get_ref()?),
        None => error.source(),
    }
}
