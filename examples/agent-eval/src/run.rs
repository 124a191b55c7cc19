//! Plays a set of tasks, writing each record as soon as it exists.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::arm::{Arm, Client};
use crate::episode;
use crate::model::{Conversation, Model};
use crate::office::Office;
use crate::record::{self, Entry, Record, Subject};
use crate::task::Task;

/// Appends to `out` whatever it does not hold yet, so that a broken run can be taken up again.
pub async fn run(model: &Model, arms: &[Arm], tasks: &[Task], out: &Path) -> Result<()> {
    check_tool_names(tasks).await?;
    let mut file = (OpenOptions::new().create(true).append(true).open(out))
        .with_context(|| format!("cannot write `{}`; choose another --out", out.display()))?;
    let mut known = HashSet::new();
    for record in record::read(out)? {
        ensure!(
            record.model == model.name,
            "`{}` holds results for {}; choose another --out",
            out.display(),
            record.model
        );
        known.insert(record.key());
    }

    // Tasks with the same tools share the start of their prompt, which servers cache.
    let mut tasks: Vec<&Task> = tasks.iter().collect();
    tasks.sort_by_key(|task| &task.tools);

    for &arm in arms {
        let mut write = |entry| -> Result<()> {
            let record = Record { model: model.name.clone(), arm, entry };
            Ok(file.write_all((serde_json::to_string(&record)? + "\n").as_bytes())?)
        };
        let mut baseline = None;
        for task in &tasks {
            if known.insert((arm, Subject::ToolList(task.tools.clone()))) {
                if baseline.is_none() {
                    baseline = prompt_tokens(model, arm, &[]).await?;
                }
                let offered = prompt_tokens(model, arm, &task.tools).await?;
                let tokens =
                    offered.zip(baseline).and_then(|(with, without)| with.checked_sub(without));
                write(Entry::ToolList { tools: task.tools.clone(), tokens })?;
            }
            if known.insert((arm, Subject::Task(task.id.clone()))) {
                let episode = (episode::play(model, arm, task).await)
                    .with_context(|| format!("task `{}`", task.id))?;
                eprintln!("{arm}: {}", task.id);
                write(Entry::Episode(Box::new(episode)))?;
            }
        }
    }
    Ok(())
}

/// An arm leaves out the tools that it lacks, which would hide a misspelt name.
async fn check_tool_names(tasks: &[Task]) -> Result<()> {
    let client = Client::connect(Arm::FailureFirst, Office::new(None)).await?;
    for Task { id, tools, .. } in tasks {
        let found = client.tools(tools).await?;
        for name in tools {
            ensure!(
                found.iter().any(|tool| tool.name == *name),
                "task `{id}`: there is no tool named `{name}`; use those in `src/arm/failure_first.rs`"
            );
        }
    }
    Ok(())
}

async fn prompt_tokens(model: &Model, arm: Arm, names: &[String]) -> Result<Option<u64>> {
    let tools = Client::connect(arm, Office::new(None)).await?.tools(names).await?;
    Conversation::new(model, &tools, "Say OK.").prompt_tokens().await
}
