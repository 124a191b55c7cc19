//! Running programs, with one tool for each timeout mode.
//!
//! Only the folder that a program starts in is checked. It can do all that the server's user can.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use failure_first::prelude::*;
use failure_first::{Code, CommandOutput, ToolSet};

use crate::root::{MAX_PATH, Root};
use crate::transcript::transcript;

const MAX_ARGUMENT: usize = 8_000;
const MAX_REPLY: usize = 8_000;
/// How much of each output stream `--plain` keeps. A longer one loses its middle.
const MAX_STREAM: usize = 8_000_000;
/// Both streams, and the few lines that a transcript adds.
const MAX_KEPT: usize = 2 * MAX_STREAM + 1_000;

const WAIT: Duration = Duration::from_secs(10);
const MAX_LONG_RUN: Duration = Duration::from_secs(30 * 60);
const MAX_BACKGROUND_RUN: Duration = Duration::from_secs(60 * 60);

const RUN_COMMAND: &str =
    "Runs a quick program, such as git status. It is not confined to the root.";
const RUN_LONG_COMMAND: &str =
    "Runs a program that may be slow, such as a build. It is not confined to the root.";
const START_COMMAND: &str = "Starts a program in the background. It is not confined to the root.";

pub(crate) struct Runner(pub Arc<Root>);

#[derive(ToolInput)]
struct Invocation {
    /// The program and then each argument. No shell reads them.
    #[bounds(min_items = 1, max_items = 100, each(min_len = 0, max_len = MAX_ARGUMENT))]
    command: Vec<String>,
    /// The folder to start in.
    #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
    directory: String,
}

#[toolbox(collector = json_tools, truncate(max_bytes = MAX_REPLY, keep = ends))]
impl Runner {
    #[failure_first_tool(
        description = RUN_COMMAND,
        effect(destructive),
        timeout(cancel, after = WAIT)
    )]
    async fn run_command(
        &self,
        #[serde(flatten)] invocation: Invocation,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run_to_json(invocation, &context).await
    }

    #[failure_first_tool(
        description = RUN_LONG_COMMAND,
        effect(destructive),
        timeout(continue, after = WAIT, max_run = MAX_LONG_RUN)
    )]
    async fn run_long_command(
        &self,
        #[serde(flatten)] invocation: Invocation,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run_to_json(invocation, &context).await
    }

    #[failure_first_tool(
        description = START_COMMAND,
        effect(destructive),
        timeout(async, max_run = MAX_BACKGROUND_RUN)
    )]
    async fn start_command(
        &self,
        #[serde(flatten)] invocation: Invocation,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run_to_json(invocation, &context).await
    }
}

#[toolbox(
    collector = plain_tools,
    truncate(max_bytes = MAX_REPLY, keep = ends, store = MAX_KEPT),
    plain
)]
impl Runner {
    #[failure_first_tool(
        name = "run_command",
        description = RUN_COMMAND,
        effect(destructive),
        timeout(cancel, after = WAIT)
    )]
    async fn run_command_plain(
        &self,
        #[serde(flatten)] invocation: Invocation,
        context: Context,
    ) -> Result<Text, Failure> {
        self.run_to_text(invocation, &context).await
    }

    #[failure_first_tool(
        name = "run_long_command",
        description = RUN_LONG_COMMAND,
        effect(destructive),
        timeout(continue, after = WAIT, max_run = MAX_LONG_RUN)
    )]
    async fn run_long_command_plain(
        &self,
        #[serde(flatten)] invocation: Invocation,
        context: Context,
    ) -> Result<Text, Failure> {
        self.run_to_text(invocation, &context).await
    }

    #[failure_first_tool(
        name = "start_command",
        description = START_COMMAND,
        effect(destructive),
        timeout(async, max_run = MAX_BACKGROUND_RUN)
    )]
    async fn start_command_plain(
        &self,
        #[serde(flatten)] invocation: Invocation,
        context: Context,
    ) -> Result<Text, Failure> {
        self.run_to_text(invocation, &context).await
    }
}

impl Runner {
    pub(crate) fn into_tools(self, is_plain: bool) -> ToolSet {
        if is_plain { Self::plain_tools(self) } else { Self::json_tools(self) }
    }

    async fn run_to_json(
        &self,
        invocation: Invocation,
        context: &Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run(invocation, MAX_REPLY, context).await.map(Json)
    }

    async fn run_to_text(
        &self,
        invocation: Invocation,
        context: &Context,
    ) -> Result<Text, Failure> {
        self.run(invocation, MAX_STREAM / 2, context).await.map(transcript)
    }

    /// Runs the program, and keeps `each_end` bytes of the start and of the end of each stream.
    async fn run(
        &self,
        Invocation { command, directory }: Invocation,
        each_end: usize,
        context: &Context,
    ) -> Result<CommandOutput, Failure> {
        let invalid = |cause, remedy| Err(Failure::invalid("command", cause, remedy));
        let Some((program, arguments)) = command.split_first().filter(|(name, _)| !name.is_empty())
        else {
            return invalid("it names no program", r#"Send a list such as ["ls", "-l"]."#);
        };
        if command.iter().any(|word| word.contains('\0')) {
            return invalid("it has a NUL character", "Remove it; no program can be given one.");
        }
        let directory = self.0.path().join(self.0.resolve_folder(&directory)?);
        // Systems differ on which folder `./build.sh` is looked for in.
        let path = match Path::new(program).components().count() {
            1 => PathBuf::from(program),
            _ => directory.join(program),
        };
        let child = context.command(path).args(arguments).current_dir(directory);
        child.max_output(each_end).output().await.map_err(|failure| match failure.code() {
            Code::ExecNotFound if program.contains(' ') => Failure::not_found(
                format!("there is no program named {program:?}"),
                r#"Send each argument as its own item, such as ["ls", "-l"]."#,
            ),
            _ => failure,
        })
    }
}
