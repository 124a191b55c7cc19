//! `diff`: classes the changes between two contracts, each in a file or on a server.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use anyhow::Context;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::client::{Breakdown, Endpoint, Revision, Server, parse_seconds};
use super::contract::listed_by;
use super::exit::UsageError;
use super::terminal;
use crate::contract::{Changes, Class, Snapshot, diff};

/// Marks a side as a command, so that a mistyped file name is never run.
const COMMAND: &str = "cmd:";
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Args)]
pub struct Options {
    /// A contract file, an http:// or https:// URL, or cmd: and the command that starts a server
    old: String,
    /// The same, for the side that has changed
    new: String,
    /// The least class of change that gives the exit code 1
    #[arg(long, value_name = "CLASS", default_value = "wording")]
    fail_on: Threshold,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    /// A header for each side that is a URL. May be repeated
    #[arg(long = "header", value_name = "'NAME: VALUE'")]
    headers: Vec<String>,
    /// A header for OLD alone
    #[arg(long = "old-header", value_name = "'NAME: VALUE'")]
    old_headers: Vec<String>,
    /// A header for NEW alone
    #[arg(long = "new-header", value_name = "'NAME: VALUE'")]
    new_headers: Vec<String>,
    /// Speak only this revision of MCP [default: the older, and the newer if that is refused]
    #[arg(long, value_name = "REVISION")]
    protocol: Option<Revision>,
    /// How long to wait for each answer, the handshake included
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    timeout: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Breaking,
    #[value(alias = "behavior")]
    Behaviour,
    Wording,
}

impl From<Threshold> for Class {
    fn from(threshold: Threshold) -> Self {
        match threshold {
            Threshold::Breaking => Self::Breaking,
            Threshold::Behaviour => Self::Behaviour,
            Threshold::Wording => Self::Wording,
        }
    }
}

/// Two sides that are fit to compare.
pub struct Comparison {
    old: Side,
    new: Side,
    options: Options,
}

enum Side {
    File(Snapshot),
    Server(Box<Server>),
}

#[derive(Serialize)]
struct Report {
    passed: bool,
    #[serde(flatten)]
    changes: Changes,
}

impl Comparison {
    /// Reads the files. No server is started or reached unless both sides can be used.
    pub fn new(options: Options) -> Result<Self, UsageError> {
        let has_url = Endpoint::is_url(&options.old) || Endpoint::is_url(&options.new);
        if !has_url && !options.headers.is_empty() {
            return Err(UsageError::new(
                "--header is for a URL, and neither side is one. Leave it out",
            ));
        }
        let old = Side::new(&options.old, &options.old_headers, &options);
        let old = old.map_err(|error| error.about("OLD"))?;
        let new = Side::new(&options.new, &options.new_headers, &options);
        let new = new.map_err(|error| error.about("NEW"))?;
        Ok(Self { old, new, options })
    }

    /// Prints the changes, and returns the exit code.
    pub async fn run(self) -> anyhow::Result<u8> {
        let options = &self.options;
        // One after the other, as two versions of a server may want the same port or lock.
        let old = self.old.snapshot(options).await.context("OLD")?;
        let new = self.new.snapshot(options).await.context("NEW")?;

        let changes = diff(&old, &new);
        let passed = changes.worst() < Some(options.fail_on.into());
        if options.json {
            terminal::print_json(&Report { passed, changes })?;
        } else {
            terminal::print(&terminal::printable(&changes.to_string()))?;
        }
        Ok((!passed).into())
    }
}

impl Side {
    fn new(text: &str, own_headers: &[String], options: &Options) -> Result<Self, UsageError> {
        let server = if Endpoint::is_url(text) {
            Server::new(text, &[&options.headers, own_headers].concat(), options.protocol)?
        } else if !own_headers.is_empty() {
            return Err(UsageError::new(
                "this side has a header, and is no URL. Leave the header out",
            ));
        } else if let Some(command) = text.strip_prefix(COMMAND) {
            if Endpoint::is_url(command) {
                return Err(UsageError::new(format!("a URL is no command. Leave out `{COMMAND}`")));
            }
            Server::new(command, &[], options.protocol)?
        } else {
            return read_contract(text).map(Self::File);
        };
        Ok(Self::Server(Box::new(server)))
    }

    async fn snapshot(self, options: &Options) -> Result<Snapshot, Breakdown> {
        match self {
            Self::File(snapshot) => Ok(snapshot),
            Self::Server(server) => listed_by(&server, options.timeout).await,
        }
    }
}

fn read_contract(path: &str) -> Result<Snapshot, UsageError> {
    let servers = format!(
        "For a server, give its URL with http:// or https://, or '{COMMAND}' and its command"
    );
    let bytes = read_bounded(path).map_err(|error| {
        UsageError::new(format!("cannot read {path}: {error}. Name a contract file. {servers}"))
    })?;
    // It is more likely to be the server's program than a damaged file.
    if bytes.contains(&0) || bytes.starts_with(b"#!") {
        return Err(UsageError::new(format!("{path} is no contract file. {servers}")));
    }
    Snapshot::from_bytes(&bytes).map_err(|error| UsageError::new(format!("{path}: {error}")))
}

fn read_bounded(path: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}
