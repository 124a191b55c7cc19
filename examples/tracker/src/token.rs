//! Finds the token that a call is made with.

use http::header::AUTHORIZATION;
use http::request::Parts;
use rmcp::RoleServer;
use rmcp::service::RequestContext;

/// Where the caller's token for the tracker comes from.
#[derive(Clone, Copy, Debug)]
pub enum TokenSource {
    /// The `Authorization` header of each request. Over HTTP, every caller brings their own.
    Header,
    /// The variable `TRACKER_TOKEN`. Over stdio, the one caller is whoever started the server.
    Environment,
}

#[derive(Debug, thiserror::Error)]
pub enum MissingToken {
    #[error("no token: send the header `Authorization: Bearer TOKEN`")]
    Header,
    #[error("no token: start the server with TRACKER_TOKEN set")]
    Environment,
}

impl TokenSource {
    pub(crate) fn read(self, context: &RequestContext<RoleServer>) -> Result<String, MissingToken> {
        match self {
            Self::Header => {
                let token = context.extensions.get::<Parts>().and_then(bearer_token);
                token.map(str::to_owned).ok_or(MissingToken::Header)
            }
            Self::Environment => {
                std::env::var("TRACKER_TOKEN").map_err(|_| MissingToken::Environment)
            }
        }
    }
}

pub fn bearer_token(request: &Parts) -> Option<&str> {
    let header = request.headers.get(AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = header.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
