//! A contract with an operator's figures, held to the rules of the checklist.

use std::ptr;
use std::sync::Mutex;
use std::time::Duration;

use super::{BreakerKeys, Period, RateKeys, ToolLimits};
use crate::contract::checklist::is_in_range;
use crate::contract::text::duration;
use crate::contract::{Breaker, By, Contract, OutputKind, Rate, Timeout};
use crate::sync::lock;

/// The least `max_bytes` that a tool may declare.
const SMALLEST_REPLY: usize = 512;

/// A contract lives as long as the process, so each is made once, however often its server is built.
static MADE: Mutex<Vec<Made>> = Mutex::new(Vec::new());

struct Made {
    declared: &'static Contract,
    limits: ToolLimits,
    contract: &'static Contract,
}

/// A contract that is being changed, and a sentence for each change that it cannot take.
struct Draft {
    contract: Contract,
    problems: Vec<String>,
}

impl ToolLimits {
    /// `declared` with these figures, or all that is wrong with them.
    pub(crate) fn apply(
        self,
        declared: &'static Contract,
    ) -> Result<&'static Contract, Vec<String>> {
        let mut made = lock(&MADE);
        if let Some(same) =
            made.iter().find(|it| ptr::eq(it.declared, declared) && it.limits == self)
        {
            return Ok(same.contract);
        }
        let mut draft = Draft { contract: *declared, problems: Vec::new() };
        draft.set_timeout(&self);
        draft.set_max_bytes(&self);
        draft.set_items(&self);
        if let Some(calls) = self.max_running {
            draft.contract.max_running = Some(draft.at_least("max_running", calls, 1));
        }
        if let Some(keys) = self.rate {
            draft.set_rate(keys);
        }
        if let Some(keys) = self.breaker {
            draft.set_breaker(keys);
        }
        if !draft.problems.is_empty() {
            return Err(draft.problems);
        }
        let contract = Box::leak(Box::new(draft.contract));
        made.push(Made { declared, limits: self, contract });
        Ok(contract)
    }
}

impl Draft {
    fn set_timeout(&mut self, limits: &ToolLimits) {
        let new_after = self.in_range("after", limits.after);
        let new_max_run = self.in_range("max_run", limits.max_run);
        self.contract.timeout = match self.contract.timeout {
            Timeout::Cancel { after } => {
                if new_max_run.is_some() {
                    self.no_use("max_run", "the tool's work is stopped at `after`");
                }
                Timeout::Cancel { after: new_after.unwrap_or(after) }
            }
            Timeout::Async { max_run } => {
                if new_after.is_some() {
                    self.no_use("after", "the tool replies at once");
                }
                Timeout::Async { max_run: new_max_run.unwrap_or(max_run) }
            }
            Timeout::Continue { after, max_run } => {
                let after = new_after.unwrap_or(after);
                let max_run = new_max_run.unwrap_or(max_run);
                if max_run <= after {
                    self.problems.push(format!(
                        "`max_run` ({}) must be longer than `after` ({}): change one of them",
                        duration(max_run),
                        duration(after),
                    ));
                }
                Timeout::Continue { after, max_run }
            }
        };
    }

    fn set_max_bytes(&mut self, limits: &ToolLimits) {
        let Some(bytes) = limits.max_bytes else { return };
        self.contract.max_bytes = self.at_least("max_bytes", bytes, SMALLEST_REPLY);
        if let Some(store) = self.contract.store
            && store <= bytes
        {
            self.problems.push(format!(
                "`max_bytes` must be less than {store}, the size of the largest result that the tool keeps"
            ));
        }
    }

    fn set_items(&mut self, limits: &ToolLimits) {
        let is_list = self.contract.output.is_list();
        if let Some(items) = limits.max_items {
            if is_list || self.contract.output.kind == OutputKind::Batch {
                self.contract.max_items = Some(self.at_least("max_items", items, 1));
            } else {
                self.no_use("max_items", "the tool returns no list");
            }
        }
        if let Some(items) = limits.default_items {
            if is_list {
                self.contract.default_items = Some(self.at_least("default_items", items, 1));
            } else {
                self.no_use("default_items", "the tool returns no list");
            }
        }
        // A `max_items` of 0 has a problem of its own.
        if is_list
            && let Some(max_items @ 1..) = self.contract.max_items
            && let Some(default_items) = self.contract.default_items
            && default_items > max_items
        {
            self.problems.push(format!(
                "`default_items` ({default_items}) is more than `max_items`: set it to {max_items} or less"
            ));
        }
    }

    fn set_rate(&mut self, keys: RateKeys) {
        let declared = self.contract.rate.map(|Rate { calls, per, by }| RateKeys {
            calls: Some(calls),
            per: Some(Period(per)),
            by: Some(by),
        });
        let RateKeys { calls: Some(calls), per: Some(per), by } =
            declared.unwrap_or_default().changed_by(keys)
        else {
            return self.incomplete("rate", "`calls` and `per`");
        };
        self.in_range("rate.per", Some(per));
        let calls = self.at_least("rate.calls", calls, 1);
        self.contract.rate = Some(Rate { calls, per: per.0, by: by.unwrap_or_default() });
    }

    fn set_breaker(&mut self, keys: BreakerKeys) {
        let declared = self.contract.breaker.map(|breaker| BreakerKeys {
            failures: Some(breaker.failures),
            cooldown: Some(Period(breaker.cooldown)),
            hide: Some(breaker.hide),
            by: Some(breaker.by),
        });
        let BreakerKeys { failures: Some(failures), cooldown: Some(cooldown), hide, by } =
            declared.unwrap_or_default().changed_by(keys)
        else {
            return self.incomplete("breaker", "`failures` and `cooldown`");
        };
        self.in_range("breaker.cooldown", Some(cooldown));
        let breaker = Breaker {
            failures: self.at_least("breaker.failures", failures, 1),
            cooldown: cooldown.0,
            hide: hide.unwrap_or(false),
            by: by.unwrap_or_default(),
        };
        if breaker.hide && breaker.by == By::Caller {
            let problem =
                "one caller's failures must not change the tool list: set `breaker.hide` to false";
            self.problems.push(problem.to_owned());
        }
        self.contract.breaker = Some(breaker);
    }

    fn at_least(&mut self, key: &str, value: usize, minimum: usize) -> usize {
        if value < minimum {
            self.problems.push(format!("`{key}` must be at least {minimum}"));
        }
        value
    }

    /// `None` also for a period that is refused.
    fn in_range(&mut self, key: &str, period: Option<Period>) -> Option<Duration> {
        let Period(period) = period?;
        if !is_in_range(period) {
            self.problems.push(format!("`{key}` must be from 1 ms to a year"));
            return None;
        }
        Some(period)
    }

    fn no_use(&mut self, key: &str, reason: &str) {
        self.problems.push(format!("`{key}` has no use, as {reason}: remove it"));
    }

    fn incomplete(&mut self, key: &str, needed: &str) {
        self.problems.push(format!("the tool declares no `{key}`, so give both {needed}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_figures_give_the_same_contract() {
        static DECLARED: Contract = Contract::example(OutputKind::List);
        let with_items = |items| ToolLimits::new().max_items(items).apply(&DECLARED).unwrap();
        assert!(ptr::eq(with_items(3), with_items(3)));
        assert_eq!([with_items(3).max_items, with_items(4).max_items], [Some(3), Some(4)]);
    }
}
