//! The mock's tokens, and what each may do.

use axum::extract::FromRequestParts;
use http::request::Parts;

use super::error::Error;
use crate::model::User;
use crate::token::bearer_token;

/// The user who made a request. Extracting it fails unless they may use the request's method.
pub struct Caller(pub User);

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _state: &S) -> Result<Self, Error> {
        let user = match bearer_token(request) {
            Some("write-token") => User { login: "maintainer".into(), can_write: true },
            Some("read-token") => User { login: "triage-bot".into(), can_write: false },
            Some("throttled-token") => return Err(Error::RateLimited),
            other => return Err(Error::BadToken(other.unwrap_or_default().into())),
        };
        if !user.can_write && !request.method.is_safe() {
            return Err(Error::ReadOnly);
        }
        Ok(Self(user))
    }
}
