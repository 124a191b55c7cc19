//! The calls that one tool is tried with, in their order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use futures::future::join_all;
use serde_json::Value;

use super::findings::Finding;
use super::paging::{self, Outcome};
use super::{Rule, Settings, Tool, arguments, partial, secrets, timeout, truncation};
use crate::trial::{Plan, Signal, Trial};
use crate::values::Expected;

/// How many made-up calls are made side by side, unless the tool allows fewer.
pub(super) const AT_ONCE: usize = 8;

/// How many results are read page by page, besides those of the examples.
const LONGEST_RESULTS: usize = 2;

pub(crate) struct Examination<'a> {
    pub tool: Tool<'a>,
    pub(super) settings: Settings,
    /// Set if the author wants its body left alone.
    pub is_skipped: bool,
    /// The rules that the author does not want it held to.
    pub allowed: Vec<Rule>,
    /// The calls that were to run the body to its end. Those of the examples are the first.
    pub(super) runs: Vec<Trial>,
    pub(super) examples: usize,
    /// The calls that were invalid on purpose.
    pub(super) refusals: Vec<Trial>,
    pub(super) stops: Vec<Trial>,
    pub(super) readings: Vec<Outcome>,
    pub(super) findings: BTreeMap<Rule, Finding>,
}

impl<'a> Examination<'a> {
    pub(crate) fn new(tool: Tool<'a>, settings: Settings) -> Self {
        Self {
            tool,
            settings,
            is_skipped: false,
            allowed: Vec::new(),
            runs: Vec::new(),
            examples: 0,
            refusals: Vec::new(),
            stops: Vec::new(),
            readings: Vec::new(),
            findings: BTreeMap::new(),
        }
    }

    /// Whether its body may run on arguments that the author has not given.
    pub(crate) fn is_free_to_run(&self) -> bool {
        self.tool.contract.is_read_only() && !self.is_skipped
    }

    /// An `Err` says why the example is of no use.
    pub(crate) async fn run_example(&mut self, arguments: &Value) -> Result<(), String> {
        let trial = self.tool.call(arguments, Plan::Run(self.settings.patience)).await;
        if trial.is_invalid() && !trial.steps.has_begun() {
            return Err(self.tool.secrets(arguments).for_report(trial.first_line()));
        }
        self.examples += 1;
        self.record(trial).await;
        Ok(())
    }

    /// All that comes after the examples.
    pub(crate) async fn finish(&mut self) {
        self.try_invalid_calls().await;
        self.try_valid_calls().await;
        if self.tool.pages() && self.is_free_to_run() {
            self.read_pages().await;
        }
        self.try_stops().await;
        if truncation::is_too_large_by_chance(&self.tool, &self.runs) {
            self.findings.remove(&Rule::TooLarge);
        }
        if partial::has_other_inputs(&self.runs) {
            self.findings.remove(&Rule::DroppedInput);
        }
        self.shrink_findings().await;
        self.tool.harness.log.clear();
    }

    async fn try_invalid_calls(&mut self) {
        let mut cases = self.tool.domain.cases(&self.tool.domain.smallest());
        let mut seen = HashSet::new();
        cases.retain(|case| case.expected == Expected::Refused && seen.insert(case.value.clone()));
        for cases in cases.chunks(AT_ONCE) {
            let calls = cases.iter().map(|case| self.tool.call(&case.value, Plan::Check));
            let trials = join_all(calls).await;
            for (case, trial) in cases.iter().zip(trials) {
                self.note(arguments::not_refused(&case.path, &trial), &trial, None);
                self.note(secrets::in_reply(&self.tool.secrets(&case.value), &trial), &trial, None);
                self.refusals.push(trial);
            }
        }
    }

    async fn read_pages(&mut self) {
        let since = Instant::now();
        for (index, arguments) in self.results_to_read().into_iter().enumerate() {
            // A slow tool is read once, or once for each example.
            if index >= self.examples.max(1) && since.elapsed() > self.settings.patience {
                break;
            }
            let (outcome, trials) =
                paging::read(&self.tool, &arguments, self.settings.patience).await;
            if let Some(finding) = Finding::of_pages(&outcome, arguments, &trials) {
                self.findings.entry(Rule::WrongPages).or_insert(finding);
            }
            self.readings.push(outcome);
            for trial in trials {
                self.record(trial).await;
            }
        }
    }

    /// The arguments of each example, and of the longest results.
    fn results_to_read(&self) -> Vec<Value> {
        let (examples, made_up) = self.runs.split_at(self.examples);
        let mut longest: Vec<_> = made_up.iter().collect();
        longest.sort_by_key(|run| {
            let json = run.reply.json();
            let total = json["total"].as_u64().or(json["total_bytes"].as_u64());
            Reverse((total, json["complete"] == false, run.reply.text().len()))
        });
        let mut seen = HashSet::new();
        let mut first_page = |run: &Trial| {
            let arguments = self.tool.for_first_page(run.arguments.clone());
            (run.is_success() && seen.insert(arguments.clone())).then_some(arguments)
        };
        let mut calls: Vec<_> = examples.iter().filter_map(&mut first_page).collect();
        calls.extend(longest.into_iter().filter_map(first_page).take(LONGEST_RESULTS));
        calls
    }

    async fn try_stops(&mut self) {
        let has_worked =
            |run: &&Trial| run.steps.has_begun() && (run.is_success() || run.is_cut_short());
        let runs: Vec<_> = self.runs.iter().filter(has_worked).collect();
        let mut stops = Vec::new();
        for (run, moment) in timeout::moments(&runs) {
            for signal in [Signal::Deadline, Signal::Cancel] {
                stops.push((run.arguments.clone(), Plan::Stop(signal, moment)));
            }
        }
        if let Some((run, moment)) = partial::moment(&self.tool, &runs) {
            stops.push((run.arguments.clone(), Plan::Stop(Signal::Cancel, moment)));
        }
        for (arguments, plan) in stops {
            if self.findings.contains_key(&Rule::DoesNotStop) || !self.wait_for_turn().await {
                break;
            }
            let trial = self.tool.call(&arguments, plan).await;
            self.record(trial).await;
        }
    }
}
