//! `audit`: grades a server by what a model is shown, and by how bad calls are
//! answered. It gives no credit for `_meta`, which no model sees.

mod answer;
mod bounds;
mod check;
mod exemption;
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
use crate::program::client::{Breakdown, Client, Server, ServerOptions, parse_seconds};
use crate::program::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    server: ServerOptions,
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
    let server = options.server.server()?;
    match audit(&server, &options).await {
        Ok(report) if options.json => {
            terminal::print_json(&report)?;
            Ok(report.exit_code())
        }
        Ok(report) => {
            terminal::print(&terminal::printable(&report.to_string()))?;
            Ok(report.exit_code())
        }
        Err(breakdown) => {
            if options.json {
                let report = serde_json::json!({ "passed": false, "error": breakdown.summary() });
                terminal::print_json(&report)?;
            }
            Err(breakdown.into())
        }
    }
}

async fn audit(server: &Server, options: &Options) -> Result<Report, Breakdown> {
    let mut client = Client::start(server, options.timeout).await?;
    let server_name = client.server_name();
    let tools = match client.list_tools(options.timeout).await {
        Ok(tools) => tools,
        Err(breakdown) => {
            client.close().await;
            return Err(breakdown);
        }
    };

    let mut grades = Grades::default();
    let mut reports = Vec::new();
    for tool in &tools {
        let name = listing::name(tool);
        listing::grade(tool, &tools, &mut grades);

        let probes = if may_call(name, &tools) { probe::for_tool(tool) } else { Vec::new() };
        for probe in &probes {
            match client.call_tool(name, probe.arguments.clone(), options.timeout).await {
                Ok(reply) => answer::grade(name, probe, &reply, server, &mut grades),
                Err(breakdown) => {
                    close(client, server, &mut grades).await;
                    if breakdown.is_refusal() {
                        return Err(breakdown);
                    }
                    answer::grade_breakdown(name, probe, &breakdown, &mut grades);
                    // The server is dead or busy, and the next probe must not take the blame.
                    client = Client::start(server, options.timeout).await?;
                }
            }
        }
        reports.push(ToolReport::new(tool, probes.len()));
    }
    close(client, server, &mut grades).await;
    Ok(Report::new(server_name, reports, &grades, &options.allow))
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

/// Grades what the server wrote to stdout, if that was its transport, and leaves it.
async fn close(client: Client, server: &Server, grades: &mut Grades) {
    if server.is_stdio() {
        grades.record(Check::Stdout, "", client.stray_output());
    }
    client.close().await;
}
