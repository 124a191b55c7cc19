//! The checks, and the tally of what they found.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;
use serde::Serialize;

use super::exemption::{Exemption, Outcome};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Descriptions,
    Effects,
    Bounds,
    OutputLimits,
    Timeouts,
    Portability,
    Answers,
    Refuses,
    UnknownArguments,
    ToolErrors,
    NamesField,
    SaysFix,
    AllFaults,
    NoInternals,
    Stdout,
}

impl Check {
    /// What a server does to pass, and so the fix for each finding.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Descriptions => "Describe every tool and parameter",
            Self::Effects => "Say in the annotations whether each tool writes",
            Self::Bounds => "Bound every number, text, list and map",
            Self::OutputLimits => "Say in the description how large a reply can be",
            Self::Timeouts => {
                "Say in the description when time runs out, and what becomes of the work"
            }
            Self::Portability => "Keep to names and schemas that every client takes",
            Self::Answers => "Answer every invalid call",
            Self::Refuses => "Refuse arguments that break the schema",
            Self::UnknownArguments => "Refuse a misspelt argument by name",
            Self::ToolErrors => "Refuse with an isError result, which the model sees",
            Self::NamesField => "Name the field at fault",
            Self::SaysFix => "Say what would be accepted",
            Self::AllFaults => "Report every fault at once",
            Self::NoInternals => "Keep stack traces out of replies",
            Self::Stdout => "Write only JSON-RPC to stdout",
        }
    }

    /// The name that `--allow` takes.
    pub fn name(self) -> String {
        let value = self.to_possible_value().expect("no variant is skipped");
        value.get_name().to_owned()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// Empty for a finding about the whole server.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tool: String,
    pub message: String,
}

/// A check that was never tried has not passed, so both are kept.
#[derive(Default)]
pub struct Grades {
    tried: BTreeSet<Check>,
    findings: Vec<(Check, Finding)>,
    /// The tool of each pass that rests on an exemption.
    exempted: BTreeMap<(Check, Exemption), Vec<String>>,
}

impl Grades {
    /// Notes that `check` was tried on `tool`, and found these problems.
    pub fn record(&mut self, check: Check, tool: &str, problems: impl IntoIterator<Item = String>) {
        self.tried.insert(check);
        let findings =
            problems.into_iter().map(|message| Finding { tool: tool.to_owned(), message });
        self.findings.extend(findings.map(|finding| (check, finding)));
    }

    /// Notes that `tool` passed `check` once, and only by `exemption`.
    pub fn exempt(&mut self, check: Check, exemption: Exemption, tool: &str) {
        self.tried.insert(check);
        self.exempted.entry((check, exemption)).or_default().push(tool.to_owned());
    }

    pub fn record_outcome(&mut self, check: Check, tool: &str, outcome: Outcome) {
        self.record(check, tool, outcome.problems);
        for exemption in outcome.exemptions {
            self.exempt(check, exemption, tool);
        }
    }

    pub fn exempted(&self) -> &BTreeMap<(Check, Exemption), Vec<String>> {
        &self.exempted
    }

    pub fn tried(&self, check: Check) -> bool {
        self.tried.contains(&check)
    }

    pub fn findings(&self, check: Check) -> Vec<Finding> {
        let of_check = self.findings.iter().filter(|(found_by, _)| *found_by == check);
        of_check.map(|(_, finding)| finding.clone()).collect()
    }
}
