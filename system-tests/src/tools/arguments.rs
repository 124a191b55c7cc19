//! Tools whose arguments matter: to a join, or because they are secret.

use std::collections::HashMap;

use anyhow::Context as _;
use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::stage::{self, Act};

/// Takes an order, and waits for the gate `order`.
#[failure_first_tool(
    effect(additive),
    timeout(async, max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
pub async fn order(
    /// How many.
    #[bounds(min = 1, max = 9, default = 1)]
    count: u8,
    /// The weight of each part.
    #[bounds(min_items = 0, max_items = 9, keys(min_len = 1, max_len = 9), each(min = 0, max = 9))]
    parts: HashMap<String, f64>,
    /// Remarks.
    #[bounds(min_items = 0, max_items = 9, each(min_len = 1, max_len = 30))]
    notes: Option<Vec<String>>,
) -> String {
    let act = Act::start("order");
    stage::wait_for("order").await;
    format!("{} of {count} with {} parts and {notes:?}", act.done(), parts.len())
}

/// A way to let a secret slip.
#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    /// In a failure's cause and remedy.
    Failure,
    /// In an error chain.
    Chain,
    /// In an error that is passed on.
    Rejection,
    /// In a panic.
    Panic,
    /// In what a program prints before it is stopped.
    Output,
}

/// A type whose `Deserialize` panics with its input.
#[derive(JsonSchema)]
pub struct Brittle(#[expect(dead_code, reason = "it gives the schema")] String);

impl<'de> Deserialize<'de> for Brittle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        panic!("cannot read {}", String::deserialize(deserializer)?)
    }
}

async fn leak(token: &str, slip: Slip, context: Context) -> Result<(), Failure> {
    context.progress(1, None, &format!("trying {token}"));
    if !matches!(slip, Slip::Output) {
        context.partial([format!("sent {token}")]);
    }
    stage::wait_for("sign_in").await;
    let refused = std::io::Error::other(format!("{token:?} was refused"));
    match slip {
        Slip::Failure => Err(Failure::denied(refused.to_string(), format!("Renew {token}."))),
        Slip::Chain => Ok(Err(refused).with_context(|| format!("signing in with {token}"))?),
        Slip::Rejection => Err(refused).or_rejected("Renew it."),
        Slip::Panic => panic!("{refused}"),
        Slip::Output => {
            let script = r#"printf '%s\n' "$0"; echo "start output" >> journal; sleep 120"#;
            let command = context.command("sh").args(["-c", script, token]);
            command.current_dir(stage::directory()).output().await.map(drop)
        }
    }
}

/// Fails to sign in, once the gate `sign_in` opens.
#[failure_first_tool(effect(additive), timeout(cancel, after = "10m"), truncate(max_bytes = 2_000))]
pub async fn sign_in(
    /// The token.
    #[bounds(min_len = 8, max_len = 30, pattern = "^tok", secret)]
    token: String,
    /// A second factor.
    #[bounds(max_bytes = 100, secret)]
    factor: Option<Brittle>,
    /// How to fail.
    slip: Slip,
    context: Context,
) -> Result<(), Failure> {
    drop(factor);
    leak(&token, slip, context).await
}

/// Fails to sign in, in the background.
#[failure_first_tool(
    effect(additive),
    timeout(async, max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
pub async fn sign_in_background(
    /// The token.
    #[bounds(min_len = 8, max_len = 30, secret)]
    token: String,
    /// How to fail.
    slip: Slip,
    context: Context,
) -> Result<(), Failure> {
    leak(&token, slip, context).await
}

/// Fails with the output of a long command, once the gate `build` opens.
#[failure_first_tool(
    effect(additive),
    timeout(continue, after = "100ms", max_run = "10m"),
    truncate(max_bytes = 800, keep = ends)
)]
pub async fn build(
    /// What the output starts with.
    #[bounds(min_len = 1, max_len = 30, secret)]
    token: String,
    context: Context,
) -> Result<(), Failure> {
    stage::wait_for("build").await;
    let command = context.command("sh").args(["-c", r#"echo "$0"; seq 10000"#, &token]);
    let output = command.output().await?;
    Err(Failure::rejected("the build failed", "Fix it.").with_details(output.stdout.as_str()))
}
