//! Tools that use the standard streams, their own or a child's.

use std::io::{Read, Write};

use failure_first::CommandOutput;
use failure_first::prelude::*;

use crate::stage;

/// Runs a script on the stage.
#[failure_first_tool(
    effect(destructive),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 2_000, keep = ends)
)]
pub async fn shell(
    /// The script.
    #[bounds(min_len = 1, max_len = 500)]
    script: String,
    /// Its standard input.
    #[bounds(min_len = 1, max_len = 1_000_000)]
    input: Option<String>,
    /// The shell.
    #[bounds(min_len = 1, max_len = 50, default = "sh")]
    program: String,
    context: Context,
) -> Result<Json<CommandOutput>, Failure> {
    let command = context.command(program).args(["-c", &script]).current_dir(stage::directory());
    input.into_iter().fold(command, |command, input| command.stdin(input)).output().await.map(Json)
}

/// Prints, starts a child that prints, and replies with all that either could read.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 2_000)
)]
pub async fn noise() -> Result<usize, Failure> {
    println!("noise from println");
    print!("noise without a line end");
    std::io::stdout().flush()?;
    let script = r#"echo noise from a child; test -z "$(cat)""#;
    let child_read = !std::process::Command::new("sh").args(["-c", script]).status()?.success();
    Ok(std::io::stdin().read_to_end(&mut Vec::new())? + usize::from(child_read))
}
