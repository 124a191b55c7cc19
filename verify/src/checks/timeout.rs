//! A deadline and a cancel stop the work, and the reply says what happened.

use std::time::Duration;

use failure_first::Code;

use super::{Fault, Rule, execution};
use crate::trial::{GRACE, Moment, Plan, Signal, Step, Trial};

/// A step that is longer gets a stop of its own.
const LONG_STEP: Duration = Duration::from_millis(40);

/// How far into such a step the stop comes, at most.
const INTO_STEP: Duration = Duration::from_millis(40);

/// Which of `runs` to stop, and when: one at its start, and the longest steps of any in their middle.
pub(super) fn moments<'a>(runs: &[&'a Trial]) -> Vec<(&'a Trial, Moment)> {
    let longest = |step_of: fn(&Trial) -> Step| {
        let trial = *runs.iter().max_by_key(|trial| step_of(trial).length)?;
        let Step { start, length } = step_of(trial);
        // Each distinct deadline costs a contract that is never freed.
        let millis = (start + INTO_STEP.min(length / 4)).as_millis() as u64;
        (length > LONG_STEP).then_some((trial, Moment::After(Duration::from_millis(millis))))
    };
    // A body that waits has something to be stopped in.
    let first = runs.iter().find(|trial| trial.steps.waits > 0).or(runs.first());
    let moments = [
        first.map(|trial| (*trial, Moment::Start)),
        longest(|trial| trial.steps.longest_poll),
        longest(|trial| trial.steps.longest_wait),
    ];
    moments.into_iter().flatten().collect()
}

/// A stop that was meant for a step longer than the grace, but met a call that failed by itself,
/// as a second delete does.
pub(super) fn failed_before_long_step<'a>(runs: &[Trial], stops: &'a [Trial]) -> Option<&'a Trial> {
    let is_long =
        |run: &Trial| run.steps.longest_poll.length.max(run.steps.longest_wait.length) > GRACE;
    let midway: Vec<_> =
        stops.iter().filter(|it| matches!(it.plan, Plan::Stop(_, Moment::After(_)))).collect();
    let have_failed = midway.iter().all(|stop| stop.reply.is_error() && !stop.is_cut_short());
    midway.first().copied().filter(|_| have_failed && runs.iter().any(is_long))
}

pub(super) fn does_not_stop(trial: &Trial) -> Option<Fault> {
    let stop = stop_of(trial).filter(|_| trial.is_still_running())?;
    let grace = GRACE.as_millis();
    Rule::DoesNotStop.broken(format!("the work was still running {grace} ms after {stop}"))
}

pub(super) fn leaves_work(trial: &Trial) -> Option<Fault> {
    let stop = stop_of(trial).filter(|_| trial.has_left_work)?;
    Rule::LeavesWork.broken(format!(
        "after {stop}, the reply said that the work was cancelled, but something that the body had \
         spawned went on"
    ))
}

pub(super) fn wrong_reply(trial: &Trial) -> Option<Fault> {
    let Plan::Stop(signal, _) = trial.plan else { return None };
    let stop = stop_of(trial)?;
    let expected = match signal {
        Signal::Deadline => Code::TimeoutCancelled,
        Signal::Cancel => Code::TaskCancelled,
    };
    if trial.is(Code::ExecInternal) {
        let cause = execution::incident(trial);
        return Rule::WrongStopReply
            .broken(format!("{stop} gave EXEC_INTERNAL, not {expected}: {cause}"));
    }
    // A body that has got to its end has its result, whatever came before.
    let is_dropped =
        trial.steps.has_begun() && !trial.steps.has_returned && !trial.is_still_running();
    if is_dropped && !trial.is(expected) {
        return Rule::WrongStopReply
            .broken(format!("{stop} ended the body, but the reply is not {expected}"));
    }
    None
}

/// The stop of a trial, in words.
fn stop_of(trial: &Trial) -> Option<String> {
    let Plan::Stop(signal, moment) = trial.plan else { return None };
    let signal = match signal {
        Signal::Deadline => "a deadline",
        Signal::Cancel => "a cancel",
    };
    Some(match moment {
        Moment::Start => format!("{signal} at its start"),
        Moment::After(time) => format!("{signal} at {} ms", time.as_millis()),
        Moment::Wait(_) => format!("{signal} at its last `.await`"),
    })
}
