//! The audit's result, as a checklist and as JSON.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};

use super::check::{Check, Finding, Grades};
use super::exemption::Exemption;
use super::listing;
use crate::program::terminal::excerpt;

/// The usual rule of thumb. A true count differs from model to model.
const BYTES_PER_TOKEN: usize = 4;

#[derive(Serialize)]
pub struct Report {
    server: Option<String>,
    passed: bool,
    estimated_tokens: usize,
    tools: Vec<ToolReport>,
    checks: Vec<CheckReport>,
    exemptions: Vec<ExemptionReport>,
}

#[derive(Serialize)]
pub struct ToolReport {
    name: String,
    /// The size of what a model is sent: name, description and input schema, as compact JSON.
    bytes: usize,
    estimated_tokens: usize,
    invalid_calls: usize,
}

#[derive(Serialize)]
struct CheckReport {
    check: Check,
    rule: &'static str,
    status: Status,
    findings: Vec<Finding>,
}

/// The passes of one check that rest on one exemption.
#[derive(Serialize)]
struct ExemptionReport {
    exemption: Exemption,
    rule: &'static str,
    check: Check,
    passes: usize,
    tools: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Passed,
    Failed,
    Allowed,
    Untested,
}

impl ToolReport {
    pub fn new(tool: &Value, invalid_calls: usize) -> Self {
        let shown = json!({
            "name": tool["name"],
            "description": tool["description"],
            "inputSchema": tool["inputSchema"],
        });
        let bytes = shown.to_string().len();
        Self {
            name: listing::name(tool).to_owned(),
            bytes,
            estimated_tokens: bytes.div_ceil(BYTES_PER_TOKEN),
            invalid_calls,
        }
    }
}

impl ExemptionReport {
    /// `tools` has the tool of each pass.
    fn new(check: Check, exemption: Exemption, mut tools: Vec<String>) -> Self {
        let passes = tools.len();
        tools.dedup();
        Self { exemption, rule: exemption.rule(), check, passes, tools }
    }
}

impl Report {
    pub fn new(
        server: Option<String>,
        tools: Vec<ToolReport>,
        grades: &Grades,
        allowed: &[Check],
    ) -> Self {
        let report_on = |&check: &Check| {
            let findings = grades.findings(check);
            let status = match findings[..] {
                [] if grades.tried(check) => Status::Passed,
                [] => Status::Untested,
                _ if allowed.contains(&check) => Status::Allowed,
                _ => Status::Failed,
            };
            CheckReport { check, rule: check.rule(), status, findings }
        };
        let checks: Vec<_> = Check::value_variants().iter().map(report_on).collect();
        let exemptions = grades.exempted().iter().map(|(&(check, exemption), tools)| {
            ExemptionReport::new(check, exemption, tools.clone())
        });
        Self {
            server,
            passed: checks.iter().all(|check| check.status != Status::Failed),
            estimated_tokens: tools.iter().map(|tool| tool.estimated_tokens).sum(),
            tools,
            checks,
            exemptions: exemptions.collect(),
        }
    }

    pub fn exit_code(&self) -> u8 {
        (!self.passed).into()
    }

    fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server = excerpt(self.server.as_deref().unwrap_or("The server"), 80);
        write!(f, "{server}: {} tools, about {} tokens", self.tools.len(), self.estimated_tokens)?;
        if let Some(largest) = self.tools.iter().max_by_key(|tool| tool.bytes) {
            write!(f, " (largest: {}, {})", excerpt(&largest.name, 80), largest.estimated_tokens)?;
        }
        let calls: usize = self.tools.iter().map(|tool| tool.invalid_calls).sum();
        let called = self.tools.iter().filter(|tool| tool.invalid_calls > 0).count();
        writeln!(f, ".\nSent {calls} invalid calls to {called} read-only tools.\n")?;

        for check in &self.checks {
            check.fmt(f)?;
        }
        if !self.exemptions.is_empty() {
            writeln!(f, "\nPasses that rest on an exemption:")?;
        }
        for exemption in &self.exemptions {
            exemption.fmt(f)?;
        }
        write!(
            f,
            "\n{}: {} checks passed, {} failed, {} allowed, {} untested.",
            if self.passed { "PASSED" } else { "FAILED" },
            self.count(Status::Passed),
            self.count(Status::Failed),
            self.count(Status::Allowed),
            self.count(Status::Untested),
        )?;
        match self.exemptions.iter().map(|exemption| exemption.passes).sum::<usize>() {
            0 => Ok(()),
            1 => write!(f, " 1 pass rests on an exemption."),
            passes => write!(f, " {passes} passes rest on an exemption."),
        }
    }
}

impl fmt::Display for ExemptionReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { exemption, rule, check, passes, tools } = self;
        writeln!(f, "{passes:>6} {}, in {}: {rule}", exemption.name(), check.name())?;
        writeln!(f, "       {}", excerpt(&tools.join(", "), usize::MAX))
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.status {
            Status::Passed => "[ ok ]",
            Status::Failed => "[FAIL]",
            Status::Allowed => "[warn]",
            Status::Untested => "[ -- ]",
        };
        writeln!(f, "{mark} {}: {}", self.check.name(), self.rule)?;

        // Many tools share a fault, so each is said once, with the tools that have it.
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for Finding { tool, message } in &self.findings {
            match groups.iter_mut().find(|(said, _)| said == message) {
                Some((_, tools)) => tools.push(tool),
                None => groups.push((message, vec![tool])),
            }
        }
        for (message, tools) in groups {
            let tools = tools.join(", ");
            let separator = if tools.is_empty() { "" } else { ": " };
            writeln!(f, "       {}", excerpt(&format!("{tools}{separator}{message}"), usize::MAX))?;
        }
        Ok(())
    }
}
