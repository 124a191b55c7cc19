//! Finds the token that a call is made with.

use failure_first::Failure;
use http::header::AUTHORIZATION;
use http::request::Parts;
use rmcp::RoleServer;
use rmcp::service::RequestContext;

/// A token for the tracker. It has no `Debug` and no `Display`, so that it is not logged by mistake.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// Returns `None` for text that is blank, or that a header cannot carry.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_valid = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
        is_valid.then(|| Self(text.to_owned()))
    }

    /// The value of an `Authorization` header.
    pub(crate) fn authorization(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// Takes the token out of `text`.
    pub(crate) fn redact(&self, text: &str) -> String {
        text.replace(&self.0, "[token]")
    }
}

/// Where the caller's token for the tracker comes from.
pub enum TokenSource {
    /// The `Authorization` header of each request. Over HTTP, every caller brings their own.
    Header,
    /// What `TRACKER_TOKEN` held at the start. Over stdio, the one caller started the server.
    Environment(Option<Token>),
}

impl TokenSource {
    pub(crate) fn read(&self, context: &RequestContext<RoleServer>) -> Result<Token, Failure> {
        match self {
            Self::Header => {
                let request = context.extensions.get::<Parts>();
                let token = request.and_then(bearer_token).and_then(Token::new);
                token.ok_or_else(|| missing("have the client send `Authorization: Bearer TOKEN`"))
            }
            Self::Environment(token) => {
                token.clone().ok_or_else(|| missing("start the server with TRACKER_TOKEN set"))
            }
        }
    }
}

fn missing(action: &str) -> Failure {
    Failure::denied(
        "there is no usable token for the tracker",
        format!("Ask the user to {action}."),
    )
}

pub fn bearer_token(request: &Parts) -> Option<&str> {
    let header = request.headers.get(AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = header.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
