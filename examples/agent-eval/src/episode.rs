//! Plays one task.

use anyhow::{Result, ensure};

use crate::arm::{Arm, Client};
use crate::grade::{self, Outcome};
use crate::model::{Conversation, Model};
use crate::office::Office;
use crate::record::{Episode, Exchange, Reply, Round};
use crate::task::{Kind, Task};

/// The turns that a model gets to recover in.
pub const MAX_ROUNDS: usize = 4;

/// Plays `task` against a fresh server and office.
pub async fn play(model: &Model, arm: Arm, task: &Task) -> Result<Episode> {
    let office = Office::new(task.trouble.clone());
    let client = Client::connect(arm, office.clone()).await?;
    let tools = client.tools(&task.tools).await?;
    let mut conversation = Conversation::new(model, &tools, &task.request);
    let mut replies = Vec::new();

    let mut replay = None;
    if let Some(call) = task.replay.clone() {
        let reply = client.call(&call).await?;
        replies.push(reply.clone());
        conversation.replay(replay.insert(Exchange { call, reply }));
    }
    let mut outcome = grade::outcome(task, &office.writes(), &replies);
    match task.kind {
        Kind::Control => {
            ensure!(outcome == Some(Outcome::Done), "a control's replay must finish the task")
        }
        _ => ensure!(outcome.is_none(), "the replay must leave the task open, with no wrong write"),
    }

    let answer = match &task.question {
        Some(question) => conversation.ask_aside(question).await?,
        None => None,
    };

    let allowed = if task.kind == Kind::FirstCall { 1 } else { MAX_ROUNDS };
    let mut rounds = Vec::new();
    while outcome.is_none() && rounds.len() < allowed {
        let turn = conversation.next_turn().await?;
        office.end_trouble().await;
        let mut exchanges = Vec::new();
        for call in turn.calls {
            let reply = if tools.iter().any(|tool| tool.name == call.name) {
                client.call(&call).await?
            } else {
                Reply::error(format!("There is no tool named '{}'.", call.name))
            };
            replies.push(reply.clone());
            exchanges.push(Exchange { call, reply });
        }
        conversation.show(&exchanges);
        outcome = grade::outcome(task, &office.writes(), &replies)
            .or(turn.is_cut_off.then_some(Outcome::CutOff))
            .or(exchanges.is_empty().then_some(Outcome::Stopped));
        rounds.push(Round { said: turn.text, exchanges });
    }

    Ok(Episode {
        task: task.id.clone(),
        kind: task.kind,
        outcome: outcome.unwrap_or(Outcome::OutOfRounds),
        replay,
        answer,
        rounds,
        writes: office.writes(),
    })
}
