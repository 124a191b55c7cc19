//! The failures that a body returns, and the `partial` that comes with them.

use std::io;
use std::time::Duration;

use anyhow::Context as _;
use failure_first::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::{filler, server};
use crate::released::client::Client;
use crate::released::recording::Recording;

#[derive(Debug, thiserror::Error, ToolFailure)]
enum RuleError {
    #[error("there is no rule {0:?}")]
    #[failure(not_found, remedy = "Call `list_rules` for the names.")]
    Missing(String),
}

fn failure_named(name: &str) -> Failure {
    match name {
        "not_found" => Failure::not_found("there is no such rule", "List the rules."),
        "rejected" => Failure::rejected("the rule is in use.", "free it first"),
        "denied" => Failure::denied("the rule is not yours", ""),
        "unavailable" => Failure::unavailable("the index is locked", "Retry later."),
        "retry_after" => failure_named("unavailable").retry_after(Duration::from_micros(2_500_001)),
        "retry_after_a_fix" => failure_named("rejected").retry_after(Duration::from_secs(5)),
        "invalid" => Failure::invalid("name", "it is reserved", "Pick another."),
        "internal" => Failure::internal("for the log only"),
        "caused_by" => failure_named("unavailable").caused_by("for the log only"),
        "long" => Failure::rejected(format!("one\ntwo {}", filler(700)), filler(700)),
        "derived" => RuleError::Missing("naming".into()).into(),
        "derived_in_a_chain" => {
            Err::<(), _>(RuleError::Missing("naming".into())).context("loading").unwrap_err().into()
        }
        "string" => "for the log only".into(),
        "or_rejected" => "x".parse::<u8>().or_rejected("Send digits.").unwrap_err(),
        "io_not_found" => io::Error::from(io::ErrorKind::NotFound).into(),
        "io_denied" => io::Error::from(io::ErrorKind::PermissionDenied).into(),
        "io_exists" => io::Error::from(io::ErrorKind::AlreadyExists).into(),
        "io_directory" => io::Error::from(io::ErrorKind::IsADirectory).into(),
        "io_invalid" => io::Error::from(io::ErrorKind::InvalidData).into(),
        "io_timed_out" => io::Error::from(io::ErrorKind::TimedOut).into(),
        "io_other" => io::Error::other("for the log only").into(),
        "panic" => panic!("for the log only"),
        _ => Failure::denied(format!("{name} was refused"), format!("Renew {name}.")),
    }
}

const NAMES: [&str; 22] = [
    "not_found",
    "rejected",
    "denied",
    "unavailable",
    "retry_after",
    "retry_after_a_fix",
    "invalid",
    "internal",
    "caused_by",
    "long",
    "derived",
    "derived_in_a_chain",
    "string",
    "or_rejected",
    "io_not_found",
    "io_denied",
    "io_exists",
    "io_directory",
    "io_invalid",
    "io_timed_out",
    "io_other",
    "panic",
];

/// Its fields are not in alphabetical order, so that a reply shows whether their order is kept.
#[derive(Serialize)]
struct Account {
    sent: String,
    log: Text,
    count: f32,
}

pub struct Failures;

#[toolbox]
impl Failures {
    /// Fails to read.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn fail_reading(
        /// How.
        #[bounds(min_len = 1, max_len = 40)]
        name: &str,
    ) -> Result<(), Failure> {
        Err(failure_named(name))
    }

    /// Fails to set something.
    #[failure_first_tool(
        effect(destructive, idempotent),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn fail_setting(
        /// How.
        #[bounds(min_len = 1, max_len = 40)]
        name: &str,
    ) -> Result<(), Failure> {
        Err(failure_named(name))
    }

    /// Fails to add something, perhaps midway.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn fail_adding(
        /// How.
        #[bounds(min_len = 1, max_len = 40)]
        name: &str,
        /// What was sent before it failed.
        #[bounds(min_len = 1, max_len = 900)]
        sent: Option<String>,
        /// The size of its log.
        #[bounds(min = 0, max = 900, default = 1)]
        log: usize,
        /// A token.
        #[bounds(min_len = 1, max_len = 40, secret)]
        token: Option<String>,
        context: Context,
    ) -> Result<(), Failure> {
        drop(token);
        context.hint("A failure has no hint.");
        if let Some(sent) = sent {
            context.partial("an earlier account");
            context.partial(Account { sent, log: filler(log).into(), count: 0.1 });
        }
        Err(failure_named(name))
    }

    /// Shows its token as data, in a hint, and as the reason for a cut.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn indiscreet(
        /// A token.
        #[bounds(min_len = 1, max_len = 40, secret)]
        token: &str,
    ) -> Text {
        Text::new(token).hint(format!("Renew {token}.")).cut(format!("{token} ran out"))
    }
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Failures::tools(Failures))).await;

    for name in NAMES {
        recording.case(&format!("{name}, in a tool that reads"));
        client.call("fail_reading", json!({"name": name})).await;
    }
    for name in ["not_found", "denied", "retry_after", "invalid", "internal"] {
        recording.case(&format!("{name}, in an idempotent tool and in one that is not"));
        client.call("fail_setting", json!({"name": name})).await;
        client.call("fail_adding", json!({"name": name})).await;
    }

    recording.case("a partial");
    client.call("fail_adding", json!({"name": "retry_after", "sent": "two \"rows\"\n"})).await;
    recording.case("a partial after a panic");
    client.call("fail_adding", json!({"name": "panic", "sent": "a row"})).await;
    recording.case("a partial whose text shrinks, at the edge of its budget");
    let with_log = |size| json!({"name": "denied", "sent": "a row", "log": size});
    client.call_at_edges("fail_adding", 1..=900, with_log).await;
    recording.case("a partial that is too large");
    client.call("fail_adding", json!({"name": "denied", "sent": filler(400)})).await;

    recording.case("a secret in a cause, a remedy and a partial");
    let leaking = json!({"name": "opensesame", "sent": "with opensesame", "token": "opensesame"});
    client.call("fail_adding", leaking).await;
    recording.case("a secret that JSON escapes, in a partial");
    let escaped = json!({"name": "denied", "sent": "with open\"sesame", "token": "open\"sesame"});
    client.call("fail_adding", escaped).await;
    recording.case("a partial without the secret that its call has");
    let discreet = json!({"name": "denied", "sent": "a row", "token": "opensesame"});
    client.call("fail_adding", discreet).await;
    recording.case("a secret in a success");
    client.call("indiscreet", json!({"token": "opensesame"})).await;
}
