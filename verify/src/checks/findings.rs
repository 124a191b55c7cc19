//! From a fault in a trial to a finding: making sure of it, and the smallest call that shows it.

use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::paging::{self, Outcome, WrongPage};
use super::{Examination, Fault, Rule};
use crate::trial::{Plan, Trial};
use crate::values::shrink;

/// How often a fault that may be chance must show again, to count.
const REPEATS: usize = 2;

/// How many times the patience is spent on making one call smaller, at most.
const TIME_TO_SHRINK: u32 = 3;

pub(super) struct Finding {
    /// What is made smaller. For pages, these are the arguments of the first.
    arguments: Value,
    /// The arguments that `reply` answers.
    pub call: Value,
    pub cause: String,
    pub reply: String,
    /// `None` if no other arguments could stand for these, as for a call at a bound.
    probe: Option<Probe>,
}

/// What showed a fault, and can be done again with other arguments.
#[derive(Clone, Copy)]
pub(super) enum Probe {
    Call(Plan),
    Pages,
}

impl Finding {
    fn new(cause: String, trial: &Trial, probe: Option<Probe>) -> Self {
        Self {
            arguments: trial.arguments.clone(),
            call: trial.arguments.clone(),
            cause,
            reply: trial.reply.text().to_owned(),
            probe,
        }
    }

    pub(super) fn of_pages(outcome: &Outcome, arguments: Value, trials: &[Trial]) -> Option<Self> {
        let Outcome::Wrong(WrongPage { cause, trial }) = outcome else { return None };
        Some(Self { arguments, ..Self::new(cause.clone(), &trials[*trial], Some(Probe::Pages)) })
    }
}

impl Examination<'_> {
    /// Of the faults that break one rule, the first is kept.
    pub(super) fn note(&mut self, fault: Option<Fault>, trial: &Trial, probe: Option<Probe>) {
        if let Some(Fault { rule, cause }) = fault {
            self.findings.entry(rule).or_insert_with(|| Finding::new(cause, trial, probe));
        }
    }

    /// Keeps a trial whose arguments were meant to be valid, and notes what is wrong with it.
    pub(super) async fn record(&mut self, trial: Trial) {
        let plan = trial.plan;
        let mut faults = self.tool.faults(&trial);
        faults.retain(|fault| !self.findings.contains_key(&fault.rule));
        let finding =
            |Fault { rule, cause }| (rule, Finding::new(cause, &trial, Some(Probe::Call(plan))));
        let findings: Vec<_> = faults.into_iter().map(finding).collect();
        self.keep(trial);
        for (rule, finding) in findings {
            if self.is_sure(rule, &finding.arguments, plan).await {
                self.findings.insert(rule, finding);
            }
        }
    }

    fn keep(&mut self, trial: Trial) {
        match trial.plan {
            Plan::Check => {}
            Plan::Run(_) => self.runs.push(trial),
            Plan::Stop(..) => self.stops.push(trial),
        }
    }

    /// A busy machine can make a sound body late, and calls that run side by side share the log.
    async fn is_sure(&mut self, rule: Rule, arguments: &Value, plan: Plan) -> bool {
        let may_be_another_call = rule == Rule::SecretLogged && self.is_free_to_run();
        if !rule.depends_on_time() && !may_be_another_call {
            return true;
        }
        for _ in 0..REPEATS {
            if !self.wait_for_turn().await {
                break;
            }
            let trial = self.tool.call(arguments, plan).await;
            let is_shown = self.tool.faults(&trial).iter().any(|fault| fault.rule == rule);
            self.keep(trial);
            if !is_shown {
                return false;
            }
        }
        true
    }

    /// Waits for any body that has not stopped, if another must not run beside it. If that outlasts
    /// the patience, it is a finding, and the answer is `false`.
    pub(super) async fn wait_for_turn(&mut self) -> bool {
        let contract = self.tool.contract;
        if contract.is_read_only() && contract.max_running.is_none() {
            return true;
        }
        let patience = self.settings.patience;
        let until = Instant::now() + patience;
        while let Some(stuck) = self.runs.iter().chain(&self.stops).find(|it| it.steps.is_running())
        {
            if Instant::now() >= until || self.findings.contains_key(&Rule::DoesNotStop) {
                let cause =
                    format!("the work was still running {patience:?} after it was told to stop");
                self.findings.entry(Rule::DoesNotStop).or_insert(Finding::new(cause, stuck, None));
                return false;
            }
            sleep(Duration::from_millis(5)).await;
        }
        true
    }

    pub(super) async fn shrink_findings(&mut self) {
        for (rule, mut finding) in std::mem::take(&mut self.findings) {
            if let Some(probe) = finding.probe.filter(|probe| self.may_shrink(rule, *probe)) {
                let arguments = finding.arguments.clone();
                let shows_fault = async |arguments: &Value| {
                    self.probe(probe, rule, arguments)
                        .await
                        .map(|smaller| finding = smaller)
                        .is_some()
                };
                shrink(arguments, TIME_TO_SHRINK * self.settings.patience, shows_fault).await;
            }
            self.findings.insert(rule, finding);
        }
    }

    fn may_shrink(&self, rule: Rule, probe: Probe) -> bool {
        match (rule, probe) {
            _ if self.allowed.contains(&rule) => false,
            (_, Probe::Call(Plan::Check)) => true,
            // Each try could leave another body stuck, beside those that the tool allows.
            (Rule::DoesNotStop, _) if self.tool.contract.max_running.is_some() => false,
            // With other arguments, its last `.await` would be another.
            (Rule::NoAccountAtStop, _) => false,
            _ => self.is_free_to_run(),
        }
    }

    async fn probe(&self, probe: Probe, rule: Rule, arguments: &Value) -> Option<Finding> {
        match probe {
            Probe::Call(plan) => {
                let trial = self.tool.call(arguments, plan).await;
                let fault =
                    self.tool.faults(&trial).into_iter().find(|fault| fault.rule == rule)?;
                Some(Finding::new(fault.cause, &trial, Some(probe)))
            }
            Probe::Pages => {
                let (outcome, trials) =
                    paging::read(&self.tool, arguments, self.settings.patience).await;
                Finding::of_pages(&outcome, arguments.clone(), &trials)
            }
        }
    }
}
