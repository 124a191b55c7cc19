//! Tools that write, and whose output is kept where it is cut. Each runs the stage's `build.sh`.

use failure_first::CommandOutput;
use failure_first::prelude::*;

use crate::stage;

pub fn all() -> ToolSet {
    Logs::tools(Logs)
}

async fn build(context: &Context) -> Result<CommandOutput, Failure> {
    context.command("sh").arg("build.sh").current_dir(stage::directory()).output().await
}

struct Logs;

#[toolbox(timeout(cancel, after = "10m"), truncate(max_bytes = 40_000, store = 6_000_000))]
impl Logs {
    /// Gives the log.
    #[failure_first_tool(effect(destructive), truncate(keep = ends))]
    async fn make(context: Context) -> Result<Text, Failure> {
        Ok(build(&context).await?.stdout)
    }

    /// Gives the log without JSON around it, as a task.
    #[failure_first_tool(effect(destructive), timeout(async, max_run = "10m"), plain)]
    async fn make_later(context: Context) -> Result<Text, Failure> {
        Ok(build(&context).await?.stdout)
    }

    /// Gives the exit code and both streams, as a task.
    #[failure_first_tool(effect(destructive), timeout(async, max_run = "10m"))]
    async fn make_report(context: Context) -> Result<Json<CommandOutput>, Failure> {
        build(&context).await.map(Json)
    }

    /// Fails with the log.
    #[failure_first_tool(effect(destructive), truncate(keep = tail))]
    async fn make_or_fail(context: Context) -> Result<(), Failure> {
        let output = build(&context).await?;
        Err(Failure::rejected("the build failed", "Fix it.").with_details(output.stdout.as_str()))
    }
}
