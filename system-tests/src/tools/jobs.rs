//! One job under each kind of timeout.

use std::time::Duration;

use failure_first::prelude::*;

use crate::stage::{self, Act, TICK};

/// A shell that ignores SIGTERM, with a child and a grandchild. Each notes its process id.
const FAMILY: &str = r#"
    trap '' TERM
    echo "so far"
    echo "pid $$" >> journal
    sh -c 'echo "pid $$" >> journal; sleep 120 & echo "pid $!" >> journal; wait' &
    wait
"#;

/// A process that leaves the group, and keeps the pipes until its gate opens or the stage goes.
const ESCAPEE: &str = r#"
    setsid sh -c 'echo "pid $$" >> journal
        while [ -e journal ] && [ ! -e "open-$0" ]; do sleep 0.05; done' "$0" &
    wait
"#;

/// How a job waits.
#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// At an await.
    Awaiting,
    /// On its thread, deaf to any stop.
    Blocking,
    /// In a loop over an await that is always ready.
    Spinning,
    /// For a family of processes.
    Family,
    /// The same, on its thread.
    FamilyBlocking,
    /// For a process that leaves its group.
    Escapee,
    /// At an await, and then it panics.
    Panicking,
    /// At an await, and then for six seconds more.
    Lingering,
    /// For a read through `tokio::fs` that never ends.
    Reading,
}

async fn job(name: String, style: Option<Style>, context: Context) -> Result<String, Failure> {
    context.progress(1, 3, "waiting");
    let act = Act::start(&name);
    let shell =
        |script| context.command("sh").args(["-c", script, &name]).current_dir(stage::directory());
    match style.unwrap_or(Style::Awaiting) {
        Style::Awaiting => stage::wait_for(&name).await,
        Style::Blocking => stage::block_for(&name),
        Style::Spinning => {
            let mutex = tokio::sync::Mutex::new(());
            loop {
                drop(mutex.lock().await);
            }
        }
        Style::Family => _ = shell(FAMILY).output().await?,
        Style::FamilyBlocking => _ = shell(FAMILY).output_blocking()?,
        Style::Escapee => _ = shell(ESCAPEE).output().await?,
        Style::Panicking => {
            stage::wait_for(&name).await;
            panic!("the job broke");
        }
        Style::Reading => {
            shell(r#"mkfifo "$0""#).output().await?;
            tokio::fs::read(stage::directory().join(&name)).await?;
        }
        Style::Lingering => {
            stage::wait_for(&name).await;
            tokio::time::sleep(Duration::from_secs(6)).await;
        }
    }
    context.progress(3, 3, "finished");
    Ok(act.done())
}

macro_rules! jobs {
    ($($tool:ident: $($key:ident $(= $value:literal)? $(($($inner:tt)*))?),*;)*) => {$(
        /// Waits for its gate.
        #[failure_first_tool(
            effect(additive),
            truncate(max_bytes = 2_000),
            $($key $(= $value)? $(($($inner)*))?),*
        )]
        pub async fn $tool(
            /// The gate, and the name in the journal.
            #[bounds(min_len = 1, max_len = 50)]
            name: String,
            /// How to wait.
            style: Option<Style>,
            context: Context,
        ) -> Result<String, Failure> {
            job(name, style, context).await
        }
    )*};
}

jobs! {
    brief: timeout(cancel, after = "1s");
    brief_alone: timeout(cancel, after = "1s"), max_running = 1;
    patient: timeout(cancel, after = "10m");
    lasting: timeout(continue, after = "100ms", max_run = "10m");
    lasting_patient: timeout(continue, after = "5m", max_run = "10m");
    lasting_limited: timeout(continue, after = "100ms", max_run = "1s");
    background: timeout(async, max_run = "10m");
    background_alone: timeout(async, max_run = "10m"), max_running = 1;
    background_limited: timeout(async, max_run = "1s");
}

/// Counts on its thread until it is told to stop.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 2_000))]
pub fn count(context: Context) -> u64 {
    let _act = Act::start("count");
    let mut ticks = 1;
    while !context.is_cancelled() {
        std::thread::sleep(TICK);
        ticks += 1;
    }
    ticks
}
