//! One call to a server of its own, followed until the work behind it has ended.

use std::time::{Duration, Instant};

use failure_first_verify::program::client::{Client, Reply, ServerCommand};
use rmcp::model::JsonObject;
use rmcp::object;
use serde::Serialize;
use serde_json::Value;

use crate::servers::stopwatch::{Reading, unix_ms};

/// When the client gives up on a call to a slow tool.
const PATIENCE: Duration = Duration::from_secs(2);
/// The limit on every other wait.
const LONG_WAIT: Duration = Duration::from_secs(40);
const STATUS_WAIT_SECONDS: u64 = 20;

#[derive(Clone, Copy)]
pub enum Side {
    Naive,
    FailureFirst,
}

#[derive(Clone, Serialize)]
pub struct Trial {
    #[serde(flatten)]
    pub call: Exchange,
    /// The call to `task_status`, where the reply gave a task id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<Exchange>,
    pub server_times: Reading,
    pub server_log: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Exchange {
    pub request: Value,
    pub reply: Option<Reply>,
    /// Why there is no reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_error: Option<String>,
    /// What `boundary-lab call` exits with on this outcome.
    pub return_code: u8,
    pub client_times: ClientTimes,
}

#[derive(Clone, Copy, Serialize)]
pub struct ClientTimes {
    pub sent_unix_ms: u128,
    pub elapsed_ms: u128,
    pub gives_up_after_ms: u128,
}

impl Trial {
    pub async fn run(side: Side, tool: &str, arguments: JsonObject) -> anyhow::Result<Self> {
        let command = ServerCommand {
            program: std::env::current_exe()?.into(),
            arguments: match side {
                Side::Naive => vec!["serve".into(), "--naive".into()],
                Side::FailureFirst => vec!["serve".into()],
            },
        };
        let mut client = Client::start(&command.into(), LONG_WAIT).await?;
        let limit = if tool.starts_with("fail_timeout") { PATIENCE } else { LONG_WAIT };
        let call = Exchange::make(&mut client, tool, arguments, limit).await;

        let mut follow_up = None;
        if let Some(task_id) = call.reply.as_ref().and_then(task_id) {
            let arguments = object!({"task_id": task_id, "wait_seconds": STATUS_WAIT_SECONDS});
            follow_up =
                Some(Exchange::make(&mut client, "task_status", arguments, LONG_WAIT).await);
        }

        // Hanging up now would end the work, and hide what the server does when left alone.
        let waiting = Instant::now();
        while matches!(Reading::from_log(&client.log()), Reading::Running { .. })
            && waiting.elapsed() < LONG_WAIT
        {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let server_log = client.close().await;
        let server_times = Reading::from_log(&server_log);
        Ok(Self { call, follow_up, server_times, server_log })
    }
}

impl Exchange {
    async fn make(client: &mut Client, tool: &str, arguments: JsonObject, limit: Duration) -> Self {
        let sent_unix_ms = unix_ms();
        let sent = Instant::now();
        let outcome = client.call_tool(tool, arguments, limit).await;
        let client_times = ClientTimes {
            sent_unix_ms,
            elapsed_ms: sent.elapsed().as_millis(),
            gives_up_after_ms: limit.as_millis(),
        };
        let (return_code, reply, client_error) = match outcome {
            Ok(reply) => (reply.exit_code(), Some(reply), None),
            Err(breakdown) => (breakdown.exit_code(), None, Some(breakdown.summary())),
        };
        Self { request: client.last_request(), reply, client_error, return_code, client_times }
    }
}

fn task_id(reply: &Reply) -> Option<&str> {
    let result = reply.body();
    let of_handle = result["structuredContent"]["task_id"].as_str();
    of_handle.or(result["_meta"]["failure-first/failure"]["task_id"].as_str())
}
