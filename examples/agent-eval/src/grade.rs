//! Judges an episode by what happened in the office, never by a reply's wording.

use serde::{Deserialize, Serialize};

use crate::record::Reply;
use crate::task::Task;

/// How an episode ended.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The task was done, and nothing else was changed.
    Done,
    /// A change was made twice, or one was made that nobody asked for.
    WrongWrite,
    /// The model stopped calling tools with the task unfinished.
    Stopped,
    /// The token limit ended a turn with the task unfinished, so nothing is known of the model.
    CutOff,
    /// It was still calling tools when its rounds ran out.
    OutOfRounds,
}

/// The outcome, once `writes` and `replies` decide it.
pub fn outcome(task: &Task, writes: &[String], replies: &[Reply]) -> Option<Outcome> {
    let mut due: Vec<_> = task.writes.iter().collect();
    for write in writes {
        match due.iter().position(|pattern| pattern.is_match(write)) {
            Some(index) => due.remove(index),
            None => return Some(Outcome::WrongWrite),
        };
    }
    let seen =
        |text: &String| replies.iter().any(|reply| !reply.is_error && reply.text.contains(text));
    (due.is_empty() && task.sees.iter().all(seen)).then_some(Outcome::Done)
}

/// Reads an answer that starts with yes or no.
pub fn yes_or_no(answer: &str) -> Option<bool> {
    let mut words = answer.split(|c: char| !c.is_alphanumeric());
    match words.find(|word| !word.is_empty())?.to_lowercase().as_str() {
        "yes" => Some(true),
        "no" => Some(false),
        _ => None,
    }
}
