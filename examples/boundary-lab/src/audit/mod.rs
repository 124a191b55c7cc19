//! `boundary-lab audit`: grades a server by what a model is shown, and by how bad calls are
//! answered. It gives no credit for `_meta`, which no model sees.

mod answer;
mod bounds;
mod check;
mod listing;
mod portability;
mod probe;
mod report;
mod sample;
mod schema;
mod wording;

use std::time::Duration;

use clap::Args;
use serde_json::Value;

use self::check::{Check, Grades};
use self::report::{Report, ToolReport};
use crate::client::{Breakdown, Client, ServerCommand, parse_seconds};
use crate::terminal;

#[derive(Args)]
pub struct Options {
    /// The command that starts the server. Quotes group words, but no shell runs it
    #[arg(long, value_name = "CMD")]
    server: ServerCommand,
    /// How long to wait for each answer, the handshake included
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    timeout: Duration,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Report what this check finds, but do not fail on it. May be repeated
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    allow: Vec<Check>,
}

/// Prints the report, and returns the exit code.
pub async fn run(options: Options) -> anyhow::Result<u8> {
    match audit(&options).await {
        Ok(report) if options.json => {
            terminal::print(&serde_json::to_string_pretty(&report)?)?;
            Ok(report.exit_code())
        }
        Ok(report) => {
            terminal::print(&terminal::printable(&report.to_string()))?;
            Ok(report.exit_code())
        }
        Err(breakdown) => {
            if options.json {
                let report = serde_json::json!({ "passed": false, "error": breakdown.summary() });
                terminal::print(&format!("{report:#}"))?;
            }
            Err(breakdown.into())
        }
    }
}

async fn audit(options: &Options) -> Result<Report, Breakdown> {
    let mut client = Client::start(&options.server, options.timeout).await?;
    let server = client.server_name();
    let tools = client.list_tools(options.timeout).await?;

    let mut grades = Grades::default();
    let mut reports = Vec::new();
    for tool in &tools {
        let name = listing::name(tool);
        listing::grade(tool, &tools, &mut grades);

        let probes = if may_call(name, &tools) { probe::for_tool(tool) } else { Vec::new() };
        let mut sent = 0;
        for probe in probes {
            sent += 1;
            let reply = client.call_tool(name, probe.arguments.clone(), options.timeout).await;
            answer::grade(name, &probe, &reply, &mut grades);
            if reply.is_err() {
                // The server is dead or busy, and the next probe must not take the blame.
                grade_stdout(&client, &mut grades);
                client.close().await;
                client = Client::start(&options.server, options.timeout).await?;
            }
        }
        reports.push(ToolReport::new(tool, sent));
    }
    grade_stdout(&client, &mut grades);
    client.close().await;
    Ok(Report::new(server, reports, &grades, &options.allow))
}

/// Calls go by name, so every tool of that name must say that it only reads, and not contradict it.
fn may_call(name: &str, tools: &[Value]) -> bool {
    let mut namesakes = tools.iter().filter(|tool| listing::name(tool) == name);
    !name.is_empty()
        && namesakes.all(|tool| {
            let hints = &tool["annotations"];
            hints["readOnlyHint"] == true && hints["destructiveHint"] != true
        })
}

fn grade_stdout(client: &Client, grades: &mut Grades) {
    grades.record(Check::Stdout, "", client.stray_output());
}
