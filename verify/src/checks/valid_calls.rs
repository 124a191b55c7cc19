//! The valid calls that are made up for a tool: the smallest, those at its bounds, and random ones.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::join_all;
use serde_json::Value;

use super::examination::AT_ONCE;
use super::{Examination, arguments};
use crate::trial::{GRACE, Plan, Trial};
use crate::values::{Case, Expected};

impl Examination<'_> {
    /// A *base* is a call that cases are made around: the smallest, or one from examples.
    pub(super) async fn try_valid_calls(&mut self) {
        let mut bases = vec![self.tool.domain.smallest(), self.tool.domain.typical()];
        bases.extend(self.runs.iter().map(|example| example.arguments.clone()));
        // Without an `example` on a parameter, the first two are the same.
        bases.dedup();
        let plan = self.plan(self.settings.patience);
        let mut seen: HashSet<_> = self.runs.iter().map(|run| run.arguments.clone()).collect();
        for base in bases.iter().filter(|base| seen.insert((*base).clone())) {
            let trial = self.tool.call(base, plan).await;
            self.record(trial).await;
        }

        let random_plan = self.plan(self.short_limit());
        let largest = self.tool.for_first_page(self.tool.domain.largest());
        let mut has_quick_base = false;
        for base in &bases {
            // Calls like one that is too slow would only be too slow as well.
            let is_slow = self.runs.iter().any(|run| run.arguments == *base && run.is_cut_short());
            has_quick_base |= !is_slow;
            let mut cases = self.tool.domain.cases(base);
            cases.extend(self.largest_cases(&largest, base));
            cases.retain(|case| {
                case.expected != Expected::Refused && seen.insert(case.value.clone())
            });
            for cases in cases.chunks(self.at_once()) {
                self.try_cases(cases, if is_slow { Plan::Check } else { plan }).await;
            }
        }

        let mut cases = self.random_cases();
        cases.retain(|case| seen.insert(case.value.clone()));
        let before = self.runs.len();
        for cases in cases.chunks(self.at_once()) {
            let is_slow = !has_quick_base || self.runs[before..].iter().any(Trial::is_cut_short);
            self.try_cases(cases, if is_slow { Plan::Check } else { random_plan }).await;
        }
    }

    /// All at its largest; and the same, but with what `base` has for each needed parameter.
    fn largest_cases(&self, largest: &Value, base: &Value) -> [Case; 2] {
        let mut like_base = largest.clone();
        copy_members(base, &mut like_base, &self.tool.domain.needed_names());
        [largest.clone(), like_base].map(Case::anywhere)
    }

    /// Every other one has an example's value for each parameter that is needed, as an id is.
    fn random_cases(&self) -> Vec<Case> {
        let values = self.tool.domain.random(self.settings.seed, self.settings.random_calls);
        let needed = self.tool.domain.needed_names();
        let mut cases = Vec::new();
        for (index, value) in values.into_iter().enumerate() {
            let mut value = self.tool.for_first_page(value);
            if index % 2 == 1 && self.examples > 0 {
                copy_members(&self.runs[index / 2 % self.examples].arguments, &mut value, &needed);
            }
            cases.push(Case::anywhere(value));
        }
        cases
    }

    async fn try_cases(&mut self, cases: &[Case], mut plan: Plan) {
        if plan != Plan::Check && !self.wait_for_turn().await {
            plan = Plan::Check;
        }
        let trials = join_all(cases.iter().map(|case| self.tool.call(&case.value, plan))).await;
        for (case, trial) in cases.iter().zip(trials) {
            if case.expected == Expected::Accepted {
                self.note(arguments::unreachable_bound(&case.path, &trial), &trial, None);
            }
            self.record(trial).await;
        }
    }

    fn plan(&self, limit: Duration) -> Plan {
        if self.is_free_to_run() { Plan::Run(limit) } else { Plan::Check }
    }

    fn at_once(&self) -> usize {
        self.tool.contract.max_running.map_or(AT_ONCE, |calls| calls.min(AT_ONCE))
    }

    /// The deadline of a random call: at least four times what a base has needed.
    fn short_limit(&self) -> Duration {
        let in_time = self.runs.iter().filter(|run| !run.is_cut_short());
        let slowest = in_time.map(|run| run.steps.duration()).max().unwrap_or_default();
        let graces = (4 * slowest).div_duration_f64(GRACE).ceil().max(1.0);
        GRACE.mul_f64(graces).min(self.settings.patience)
    }
}

fn copy_members(from: &Value, to: &mut Value, names: &[&str]) {
    for name in names {
        if let Some((from, to)) = from.get(name).zip(to.get_mut(name)) {
            *to = from.clone();
        }
    }
}
