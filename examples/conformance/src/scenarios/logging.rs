//! Tools that send log messages to the client.

use std::time::Duration;

use failure_first::prelude::*;
use rmcp::model::LoggingLevel;
use tokio::sync::watch;

use crate::wire::wire;

pub struct Logger {
    /// What `logging/setLevel` last said. On the modern revision each request says it itself.
    pub session_level: watch::Receiver<LoggingLevel>,
}

#[toolbox]
impl Logger {
    /// Logs three messages while it runs, and says how many the client wanted.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "20s"),
        truncate(max_bytes = 512)
    )]
    async fn test_tool_with_logging(&self, context: Context) -> Result<u8, Failure> {
        let mut sent = 0;
        for message in ["started", "working", "done"] {
            sent += u8::from(self.info(&context, message).await?);
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(sent)
    }

    /// Logs one message, and says whether the client wanted it.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "20s"),
        truncate(max_bytes = 512)
    )]
    async fn test_logging_tool(&self, context: Context) -> Result<bool, Failure> {
        self.info(&context, "called").await
    }

    async fn info(&self, context: &Context, message: &str) -> Result<bool, Failure> {
        let Some(request) = context.request() else { return Ok(false) };
        let level = if super::is_modern(request) {
            request.meta.log_level()
        } else {
            Some(*self.session_level.borrow())
        };
        let is_wanted = matches!(level, Some(LoggingLevel::Debug | LoggingLevel::Info));
        if is_wanted {
            request.peer.notify_logging_message(wire!({"level": "info", "data": message})).await?;
        }
        Ok(is_wanted)
    }
}
