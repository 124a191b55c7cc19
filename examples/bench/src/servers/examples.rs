//! The two examples whose tool lists are counted. None of their tools is called.

use std::path::PathBuf;

use anyhow::Result;
use failure_first::Server;
use tracker::{Api, TokenSource};
use workspace::Options;

/// Without a token, it makes no request to its API.
pub fn tracker() -> Result<Server> {
    Ok(tracker::server(Api::new(String::new()), TokenSource::Environment(None)))
}

pub fn workspace() -> Result<Server> {
    Ok(workspace::server(&root()?, Options { allow_commands: true, ..Options::default() })?)
}

/// The instructions name the root, so the count must not depend on where the checkout is.
pub fn root() -> Result<PathBuf> {
    Ok(std::env::temp_dir().canonicalize()?)
}
