//! Running programs, with one tool for each timeout mode.
//!
//! Only the folder that a program starts in is checked. It can do all that the server's user can.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use failure_first::prelude::*;
use failure_first::{Code, CommandOutput};

use crate::root::{MAX_PATH, Root};

const MAX_ARGUMENT: usize = 8_000;

pub(crate) struct Runner(pub Arc<Root>);

#[toolbox]
impl Runner {
    /// Runs a quick program, such as git status. It is not confined to the root.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "10s"),
        truncate(max_bytes = 8_000, keep = ends)
    )]
    async fn run_command(
        &self,
        /// The program and then each argument. No shell reads them.
        #[bounds(min_items = 1, max_items = 100, each(min_len = 0, max_len = MAX_ARGUMENT))]
        command: Vec<String>,
        /// The folder to start in.
        #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
        directory: String,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run(&command, &directory, &context).await
    }

    /// Runs a program that may be slow, such as a build. It is not confined to the root.
    #[failure_first_tool(
        effect(destructive),
        timeout(continue, after = "10s", max_run = "30m"),
        truncate(max_bytes = 8_000, keep = ends)
    )]
    async fn run_long_command(
        &self,
        /// The program and then each argument. No shell reads them.
        #[bounds(min_items = 1, max_items = 100, each(min_len = 0, max_len = MAX_ARGUMENT))]
        command: Vec<String>,
        /// The folder to start in.
        #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
        directory: String,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run(&command, &directory, &context).await
    }

    /// Starts a program in the background. It is not confined to the root.
    #[failure_first_tool(
        effect(destructive),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 8_000, keep = ends)
    )]
    async fn start_command(
        &self,
        /// The program and then each argument. No shell reads them.
        #[bounds(min_items = 1, max_items = 100, each(min_len = 0, max_len = MAX_ARGUMENT))]
        command: Vec<String>,
        /// The folder to start in.
        #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
        directory: String,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        self.run(&command, &directory, &context).await
    }

    async fn run(
        &self,
        command: &[String],
        directory: &str,
        context: &Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        let invalid = |cause, remedy| Err(Failure::invalid("command", cause, remedy));
        let Some((program, arguments)) = command.split_first().filter(|(name, _)| !name.is_empty())
        else {
            return invalid("it names no program", r#"Send a list such as ["ls", "-l"]."#);
        };
        if command.iter().any(|word| word.contains('\0')) {
            return invalid("it has a NUL character", "Remove it; no program can be given one.");
        }
        let directory = self.0.path().join(self.0.resolve_folder(directory)?);
        // Systems differ on which folder `./build.sh` is looked for in.
        let path = match Path::new(program).components().count() {
            1 => PathBuf::from(program),
            _ => directory.join(program),
        };
        let output = context.command(path).args(arguments).current_dir(directory).output().await;
        output.map(Json).map_err(|failure| match failure.code() {
            Code::ExecNotFound if program.contains(' ') => Failure::not_found(
                format!("there is no program named {program:?}"),
                r#"Send each argument as its own item, such as ["ls", "-l"]."#,
            ),
            _ => failure,
        })
    }
}
