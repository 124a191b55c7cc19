//! The tools of the topics about tasks. Their bodies wait at a gate.

use failure_first::prelude::*;
use serde_json::{Value, json};

use super::filler;
use crate::released::client::{Client, task_id};
use crate::released::clock;
use crate::released::gate::Gate;

/// What a job does at its gate, and after it.
#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Plan {
    /// It succeeds.
    Succeed,
    /// It succeeds, with a text that is cut.
    Overflow,
    /// It succeeds, with a notice that has quotes and a backslash.
    Remark,
    /// It fails.
    Fail,
    /// It returns what it has once it is told to stop.
    Yield,
}

#[derive(Default)]
pub struct Jobs {
    pub gate: Gate,
}

#[toolbox]
impl Jobs {
    async fn job(&self, plan: Plan, blocks: bool, context: Context) -> Result<Text, Failure> {
        context.progress(1, 3, "step one");
        if matches!(plan, Plan::Fail) {
            context.partial(["step one"]);
        }
        if matches!(plan, Plan::Yield) {
            self.gate.block_until_cancelled(&context);
        } else if blocks {
            self.gate.pass_blocking();
        } else {
            self.gate.pass().await;
        }
        match plan {
            Plan::Succeed | Plan::Yield => Ok(Text::new("done, at last")),
            Plan::Overflow => Ok(Text::new(filler(900))),
            Plan::Remark => Ok(Text::new("done").cut(r#"it hit "C:\""#).hint("Look again.")),
            Plan::Fail => Err(Failure::unavailable("the index is locked", "Retry later.")),
        }
    }

    /// Runs a job in the background.
    #[failure_first_tool(
        effect(additive),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn background(
        &self,
        /// What it does.
        #[bounds(default = Plan::Succeed)]
        plan: Plan,
        /// Whether it blocks, so that it cannot be stopped.
        blocks: Option<bool>,
        context: Context,
    ) -> Result<Text, Failure> {
        self.job(plan, blocks.unwrap_or(false), context).await
    }

    /// Runs a job, which goes on past its deadline.
    #[failure_first_tool(
        effect(additive, idempotent),
        timeout(continue, after = "2s", max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn lasting(
        &self,
        /// What it does.
        plan: Plan,
        context: Context,
    ) -> Result<Text, Failure> {
        self.job(plan, false, context).await
    }

    /// Runs a job that cannot be stopped at its deadline.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn stuck(
        &self,
        /// What it does.
        plan: Plan,
        context: Context,
    ) -> Result<Text, Failure> {
        self.job(plan, true, context).await
    }

    /// Draws in the background, and says how far it is with its token.
    #[failure_first_tool(
        effect(read_only),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512),
        plain = false
    )]
    async fn draw(
        &self,
        /// A token.
        #[bounds(min_len = 1, max_len = 40, secret)]
        token: &str,
        context: Context,
    ) -> Media {
        context.progress(5, None, &format!("signing in\nwith {token}"));
        self.gate.pass().await;
        Media::image([1], "image/png").and(Link::new("file:///chart.csv", "chart.csv"))
    }

    /// Does three items in the background.
    #[failure_first_tool(
        effect(additive),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 900)
    )]
    async fn background_batch(&self) -> Batch<u8> {
        let batch = Batch::new(["first", "second", "third"]);
        batch.succeed(0, 1);
        batch.start(1);
        self.gate.pass().await;
        batch
    }
}

impl Jobs {
    /// Calls a tool that replies at once, and waits for its body to reach the gate.
    pub async fn start(&self, client: &mut Client<'_>, tool: &str, arguments: Value) -> String {
        let task = task_id(&client.call(tool, arguments).await);
        self.gate.reached().await;
        task
    }

    /// Calls a tool, and lets its deadline pass while its body is at the gate.
    pub async fn outlast(&self, client: &mut Client<'_>, tool: &str, arguments: Value) -> String {
        client.send_call(tool, arguments).await;
        self.gate.reached().await;
        task_id(&clock::run_until(client.receive()).await)
    }
}

/// The arguments of `task_status` that wait for the end.
pub fn awaiting(task: &str) -> Value {
    json!({"task_id": task, "wait_seconds": 45})
}
