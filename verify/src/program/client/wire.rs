//! An rmcp transport on the pipes of a process, which shows each line to a [`Tap`].

use std::io;
use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc;

use super::MAX_MESSAGE_BYTES;
use super::tap::Tap;

pub struct Wire {
    stdin: Arc<tokio::sync::Mutex<Option<ChildStdin>>>,
    incoming: mpsc::Receiver<ServerJsonRpcMessage>,
    tap: Tap,
}

impl Wire {
    pub fn new(stdin: ChildStdin, stdout: ChildStdout, tap: &Tap) -> Self {
        let (messages, incoming) = mpsc::channel(16);
        tokio::spawn(read_messages(stdout, messages, tap.clone()));
        let stdin = Arc::new(Some(stdin).into());
        Self { stdin, incoming, tap: tap.clone() }
    }
}

impl Transport<RoleClient> for Wire {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let stdin = self.stdin.clone();
        let tap = self.tap.clone();
        async move {
            let json = serde_json::to_value(&message)?;
            let line = format!("{json}\n");
            if matches!(message, JsonRpcMessage::Request(_)) {
                tap.sent(json);
            }
            let mut stdin = stdin.lock().await;
            let stdin = stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            stdin.write_all(line.as_bytes()).await
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.stdin.lock().await.take();
        Ok(())
    }
}

async fn read_messages(
    stdout: ChildStdout,
    messages: mpsc::Sender<ServerJsonRpcMessage>,
    tap: Tap,
) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut stdout).take(MAX_MESSAGE_BYTES as u64 + 1);
        let Ok(1..) = bounded.read_until(b'\n', &mut line).await else {
            return;
        };
        if line.len() > MAX_MESSAGE_BYTES {
            tap.note_overflow();
            return;
        }
        let line = line.trim_ascii();
        match tap.received(line) {
            // Reading goes on when the client has left, so that the server can finish writing.
            Some(message) => _ = messages.send(message).await,
            None if line.is_empty() => {}
            None => tap.note_stray(line),
        }
    }
}
