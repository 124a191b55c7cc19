//! What an examination has shown, class by class. A class without evidence is untested.

use failure_first::__private::count;
use failure_first::Code;

use super::paging::Outcome;
use super::{Examination, partial, secrets, timeout, truncation};
use crate::report::{Cell, Class, Exchange, Finding, Row};
use crate::trial::Trial;

impl Examination<'_> {
    pub(crate) fn row(&self) -> Row {
        Row::new(&self.tool.name, |class| self.cell(class))
    }

    /// `None` if no call was to run its body. Else whether one got as far as its arguments.
    pub(crate) fn got_through(&self) -> Option<bool> {
        let got_through = |run: &Trial| {
            let is_about_arguments =
                run.is_invalid() || run.is(Code::ExecNotFound) || run.is(Code::ExecAllFailed);
            run.is_success() || run.is_cut_short() || is_about_arguments
        };
        (!self.runs.is_empty()).then(|| self.runs.iter().any(got_through))
    }

    fn cell(&self, class: Class) -> Cell {
        let of_class = self.findings.iter().filter(|(rule, _)| rule.class() == class);
        let (allowed, findings): (Vec<_>, Vec<_>) =
            of_class.partition(|(rule, _)| self.allowed.contains(rule));
        let findings = findings.into_iter().map(|(rule, finding)| Finding {
            rule: rule.name(),
            cause: self.tool.secrets(&finding.call).for_report(&finding.cause),
            fix: rule.fix(),
            exchange: self.exchange(&finding.call, &finding.reply),
        });
        let findings: Vec<_> = findings.collect();
        if !findings.is_empty() {
            return Cell::Broken { findings };
        }
        if let Some((rule, _)) = allowed.first() {
            return Cell::Untested {
                needs: format!("it breaks `{}`, which the test allows.", rule.name()),
            };
        }
        let shown = match class {
            Class::Arguments => self.arguments(),
            Class::Execution => self.execution(),
            Class::Timeout => self.timeout(),
            Class::Truncation => self.truncation(),
            Class::Partial if self.tool.is_batch() => self.partial(),
            Class::Partial => return Cell::NotApplicable,
        };
        match shown {
            Ok((evidence, trial)) => Cell::Held {
                evidence,
                exchange: self.exchange(&trial.arguments, trial.reply.text()),
            },
            Err(needs) => Cell::Untested { needs },
        }
    }

    fn exchange(&self, arguments: &serde_json::Value, reply: &str) -> Exchange {
        Exchange {
            call: secrets::masked(&self.tool.domain, arguments),
            reply: self.tool.secrets(arguments).for_report(reply),
        }
    }

    // Each of these gives the evidence in words with one trial of it, or else what is needed.

    fn arguments(&self) -> Result<(String, &Trial), String> {
        if let Some(other) = self.refusals.iter().find(|trial| !trial.is_invalid()) {
            return Err(self.needs_after(other));
        }
        let first = self.refusals.first().ok_or("no call could be outside its contract.")?;
        let mut evidence =
            format!("{} refused by name", count(self.refusals.len(), "invalid call"));
        if self.tool.domain.has_secret() {
            self.first_success()
                .map_err(|needs| format!("its secrets were not followed, as {needs}"))?;
            let has_secret =
                |run: &Trial| run.is_success() && self.tool.secrets(&run.arguments).has_argument;
            if !self.runs.iter().any(has_secret) {
                return Err(
                    "no call succeeded with a secret that could be told from chance. Give an \
                            `example` with one of 8 characters or more, which is no word of its \
                            listing or its other arguments."
                        .into(),
                );
            }
            evidence.push_str("; no secret shown");
        }
        Ok((evidence, first))
    }

    fn execution(&self) -> Result<(String, &Trial), String> {
        let success = self.first_success()?;
        let unavailable: Vec<_> =
            self.runs.iter().filter(|run| run.is(Code::ExecUnavailable)).collect();
        if 2 * unavailable.len() > self.runs.len() {
            return Err(format!(
                "most calls found what it depends on unavailable. Give it a mock that takes them \
                 all. A reply was: {}",
                self.quote(unavailable[0])
            ));
        }
        let has_failed =
            |run: &&Trial| run.steps.has_begun() && run.reply.is_error() && !run.is_cut_short();
        let successes = self.runs.iter().filter(|run| run.is_success()).count();
        let failures = self.runs.iter().filter(has_failed).count();
        let late =
            self.runs.iter().filter(|run| run.reply.is_error() && run.is_cut_short()).count();
        let evidence = format!(
            "{} succeeded, {failures} failed with a class, {late} met the deadline",
            count(successes, "call")
        );
        Ok((evidence, self.runs.iter().find(has_failed).unwrap_or(success)))
    }

    fn timeout(&self) -> Result<(String, &Trial), String> {
        let is_evidence = |stop: &&Trial| {
            stop.steps.has_begun() && !stop.is_still_running() && !self.tool.is_poisoned(stop)
        };
        let met: Vec<_> = self.stops.iter().filter(is_evidence).collect();
        let Some(first) = met.first() else {
            self.first_success()?;
            return Err(match self.stops.first() {
                Some(stop) if self.tool.is_poisoned(stop) => self.needs_after(stop),
                _ => "its body did not begin when it was to be stopped. Run the test again.".into(),
            });
        };
        if let Some(repeat) = timeout::failed_before_long_step(&self.runs, &self.stops) {
            return Err(format!(
                "when its call was repeated to be stopped, it failed before its long step. Give an \
                 `example` that can be repeated. The reply was: {}",
                self.quote(repeat)
            ));
        }
        let stopped: Vec<_> = met.iter().filter(|trial| trial.has_stopped()).collect();
        let evidence = format!(
            "of {} by a deadline or a cancel, {} stopped the body, and {} let it end in time",
            count(met.len(), "stop"),
            stopped.len(),
            met.len() - stopped.len()
        );
        Ok((evidence, stopped.first().map_or(first, |trial| trial)))
    }

    fn truncation(&self) -> Result<(String, &Trial), String> {
        let first = self.first_success()?;
        if self.tool.is_list() && !self.runs.iter().any(truncation::has_items) {
            return Err(
                "every list was empty. Give an `example` that finds two items or more.".into()
            );
        }
        let successes: Vec<_> = self.runs.iter().filter(|run| run.is_success()).collect();
        let schema = if self.tool.output_schema.is_some() { " and the outputSchema" } else { "" };
        let mut evidence = format!("{} within max_bytes{schema}", count(successes.len(), "result"));
        let parts =
            self.readings.iter().map(|it| if let Outcome::Agreed(parts) = it { *parts } else { 0 });
        match parts.sum() {
            0 if self.readings.contains(&Outcome::Unsteady) => {
                return Err(
                    "the same call gave other data each time, so its pages cannot be compared. \
                            Give it a source, and a clock, that stand still."
                        .into(),
                );
            }
            // Without a `Window`, the pages are the library's work.
            0 if self.tool.pages() && self.tool.contract.takes_window() => {
                return Err(
                    "no result had a second page. Give an `example` whose result does.".into()
                );
            }
            0 => {}
            parts => evidence.push_str(&format!("; {} in agreement", count(parts, "later page"))),
        }
        let cut = successes.into_iter().find(|run| run.reply.json()["complete"] == false);
        Ok((evidence, cut.unwrap_or(first)))
    }

    fn partial(&self) -> Result<(String, &Trial), String> {
        let batches = self.runs.iter().chain(&self.stops).filter(|trial| partial::total(trial) > 0);
        let batches: Vec<_> = batches.collect();
        if !batches.iter().any(|trial| !trial.is_cut_short()) {
            self.first_success()?;
            return Err("every batch was empty. Give an `example` with several items.".into());
        }
        let mixed: Vec<_> =
            batches.iter().filter(|it| partial::reasons(it).next().is_some()).collect();
        let evidence = format!(
            "each item accounted for in {}, of which {} had one that did not succeed",
            count(batches.len(), "call"),
            mixed.len()
        );
        Ok((evidence, mixed.first().map_or(batches[0], |trial| trial)))
    }

    fn first_success(&self) -> Result<&Trial, String> {
        if let Some(success) = self.runs.iter().find(|run| run.is_success()) {
            return Ok(success);
        }
        Err(match self.runs.iter().find(|run| run.steps.has_begun()).or(self.runs.first()) {
            Some(run) => self.needs_after(run),
            None if self.is_skipped => "`skip_body` keeps its body from running.".into(),
            None => {
                "it writes, so its body runs only for an example. Give one with `example`.".into()
            }
        })
    }

    /// What would let a call do better than `trial`.
    fn needs_after(&self, trial: &Trial) -> String {
        if self.tool.is_poisoned(trial) {
            return "a panic, which is reported above, has poisoned a lock that it takes. Fix that first.".into();
        }
        if trial.is_cut_short() {
            let patience = self.settings.patience.min(self.tool.contract.time_limit());
            return format!(
                "no call ended within {patience:?}. Give a quicker `example`, or more `patience`."
            );
        }
        let remedy = if trial.is_shut_out() {
            "Give the `caller`, `header` or `extension` that it needs."
        } else {
            "Give an `example` that succeeds, and any `caller` or `header` that it needs."
        };
        format!("no call succeeded. {remedy} A reply was: {}", self.quote(trial))
    }

    fn quote(&self, trial: &Trial) -> String {
        self.tool.secrets(&trial.arguments).for_report(trial.first_line())
    }
}
