//! The rules that a tool is held to, and the examination that tries one tool against them.

mod arguments;
mod examination;
mod execution;
mod findings;
mod paging;
mod partial;
mod rule;
mod secrets;
mod timeout;
mod truncation;
mod valid_calls;
mod verdicts;

use std::time::Duration;

use failure_first::__private::{Contract, Described, OutputKind, Paging};
use serde_json::Value;

pub(crate) use self::examination::Examination;
use self::rule::Fault;
pub(crate) use self::rule::Rule;
use self::secrets::Secrets;
use crate::trial::{Harness, POISONED, Plan, Trial};
use crate::values::Domain;

/// What the author has asked of every tool's examination.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub seed: u64,
    pub random_calls: usize,
    pub patience: Duration,
}

/// A tool, and the means to call it.
pub(crate) struct Tool<'a> {
    pub name: String,
    contract: &'static Contract,
    domain: Domain,
    /// `None` for a plain tool. An `Err` says why no client could use the schema.
    output_schema: Option<Result<jsonschema::Validator, String>>,
    /// Its entry in the tool list, as text.
    listing: String,
    harness: &'a Harness,
}

impl<'a> Tool<'a> {
    pub(crate) fn new(tool: &Described, harness: &'a Harness) -> Self {
        let output_schema = tool.listing.output_schema.as_deref().cloned().map(Value::Object);
        Self {
            name: tool.listing.name.to_string(),
            contract: tool.contract,
            domain: Domain::of_parameters(&tool.fields),
            output_schema: output_schema.as_ref().map(truncation::validator),
            listing: serde_json::to_string(&tool.listing).unwrap_or_default(),
            harness,
        }
    }

    async fn call(&self, arguments: &Value, plan: Plan) -> Trial {
        self.harness.trial(&self.name, self.contract, arguments, plan).await
    }

    /// All that is wrong with a call whose arguments were meant to be valid.
    fn faults(&self, trial: &Trial) -> Vec<Fault> {
        if self.is_poisoned(trial) {
            return Vec::new();
        }
        let secrets = self.secrets(&trial.arguments);
        let mut faults = vec![
            arguments::unknown_field(self, trial),
            secrets::in_reply(&secrets, trial),
            secrets::in_log(&secrets, trial),
            execution::internal(trial),
            timeout::does_not_stop(trial),
            timeout::leaves_work(trial),
            timeout::wrong_reply(trial),
            truncation::too_large(self, trial),
            truncation::over_max_bytes(self.contract.max_bytes, trial),
            truncation::invalid_output(trial),
            truncation::off_schema(self, trial),
        ];
        if self.is_batch() {
            faults.extend([
                partial::miscounted(trial).or_else(|| partial::unaccounted(trial)),
                partial::dropped_input(self, trial),
                partial::no_account_at_stop(trial),
            ]);
        }
        faults.into_iter().flatten().collect()
    }

    /// Whether the call met a lock that an earlier call's panic has poisoned. That panic is the
    /// fault, and this call shows nothing.
    fn is_poisoned(&self, trial: &Trial) -> bool {
        self.harness.has_seen_panic() && execution::incident(trial).contains(POISONED)
    }

    fn secrets(&self, arguments: &Value) -> Secrets {
        Secrets::new(&self.domain, arguments, &self.harness.identity.headers, &self.listing)
    }

    fn is_list(&self) -> bool {
        self.contract.output.is_list()
    }

    fn is_batch(&self) -> bool {
        self.contract.output.kind == OutputKind::Batch
    }

    fn pages(&self) -> bool {
        self.contract.paging() != Paging::None
    }

    /// `arguments` without those that paging adds.
    fn for_first_page(&self, mut arguments: Value) -> Value {
        let added: &[&str] = match (self.contract.paging(), self.is_list()) {
            (Paging::None, _) => &[],
            (Paging::Offset, true) => &["offset", "limit"],
            (Paging::Cursor, true) => &["cursor", "limit"],
            (Paging::Offset, false) => &["offset"],
            (Paging::Cursor, false) => &["cursor"],
        };
        if let Some(arguments) = arguments.as_object_mut() {
            arguments.retain(|name, _| !added.contains(&name.as_str()));
        }
        arguments
    }
}
