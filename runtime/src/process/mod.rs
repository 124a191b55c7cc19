//! Child processes that do not outlive their call.

mod capture;
mod group;
mod guard;
mod wording;

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::oneshot;

use crate::contract::{Contract, Failure};
use crate::output::Text;
use crate::work::{Work, current_role, gave_up};

/// How much is kept of each end of each stream, outside a call.
const DEFAULT_MAX_OUTPUT: usize = 64 * 1024;

/// A program to run, from [`Context::command`](crate::Context::command).
///
/// No shell is involved, so an argument is never read as anything else. On Unix the program gets
/// a process group of its own. The whole group is killed when the work stops, when the future of
/// [`output`](Self::output) is dropped, when the program itself exits, and when the server
/// dies. Elsewhere, only the program is killed, and only by a server that is alive.
///
/// ```
/// use failure_first::prelude::*;
/// use failure_first::CommandOutput;
///
/// /// Shows what has changed in the work tree.
/// #[failure_first_tool(
///     effect(read_only),
///     timeout(cancel, after = "10s"),
///     truncate(max_bytes = 8_000, keep = ends),
/// )]
/// async fn status(context: Context) -> Result<Json<CommandOutput>, Failure> {
///     context.command("git").args(["status", "--short"]).output().await.map(Json)
/// }
/// # let _ = tools![status];
/// ```
#[must_use = "nothing runs until `output` is called"]
pub struct Command {
    command: std::process::Command,
    work: Arc<Work>,
    input: Option<Vec<u8>>,
    max_output: usize,
}

/// How a [`Command`] ended. An exit code other than 0 is a result, not a failure of the tool.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(description = "")]
#[non_exhaustive]
pub struct CommandOutput {
    /// Null if the program did not exit by itself.
    pub exit_code: Option<i32>,
    /// The signal that ended it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<i32>,
    /// What it wrote to standard output.
    pub stdout: Text,
    /// What it wrote to standard error.
    pub stderr: Text,
}

impl Command {
    pub(crate) fn new(program: &OsStr, work: Arc<Work>) -> Self {
        let max_output =
            work.reply_context().map_or(DEFAULT_MAX_OUTPUT, |context| each_end(context.contract));
        Self { command: std::process::Command::new(program), work, input: None, max_output }
    }

    /// Adds an argument.
    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    /// Adds arguments.
    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Passes on none of the server's environment.
    pub fn env_clear(mut self) -> Self {
        self.command.env_clear();
        self
    }

    /// Sets the directory to run in.
    pub fn current_dir(mut self, directory: impl AsRef<Path>) -> Self {
        self.command.current_dir(directory);
        self
    }

    /// Gives the program its standard input, which is otherwise empty.
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = Some(input.into());
        self
    }

    /// How many bytes to keep of the start, and of the end, of each output stream. A marker counts
    /// what lies between. The default is the tool's `max_bytes`, or half of its `store` if that is more.
    pub fn max_output(mut self, bytes: usize) -> Self {
        self.max_output = bytes;
        self
    }

    /// Runs the program to its end. If the work is stopped first, the reply shows the output so far.
    pub async fn output(self) -> Result<CommandOutput, Failure> {
        let work = self.work.clone();
        let (sender, ended) = oneshot::channel();
        group::start(self, sender);
        // The sender is dropped without a result only when the work was stopped.
        ended.await.unwrap_or_else(|_| {
            work.stop.tell(current_role());
            Err(gave_up())
        })
    }

    /// Like [`output`](Self::output), for a body that is not async.
    pub fn output_blocking(self) -> Result<CommandOutput, Failure> {
        futures::executor::block_on(self.output())
    }
}

/// How much of each end of a stream a tool can use. The two ends together hold all that it can store.
fn each_end(contract: &Contract) -> usize {
    contract.max_bytes.max(contract.store.unwrap_or(0).div_ceil(2))
}

impl fmt::Debug for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The arguments and the environment may hold secrets.
        let program = self.command.get_program();
        formatter.debug_struct("Command").field("program", &program).finish_non_exhaustive()
    }
}

impl CommandOutput {
    /// Whether the exit code is 0.
    pub fn success(&self) -> bool {
        self.exit_code == Some(0)
    }
}
