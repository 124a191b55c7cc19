//! How long a client waits for `examples/rules-search` on its sample rules.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::client::{Launch, Request, StdioServer};
use crate::report;
use crate::rounds::{Effort, median};

const CALLS: usize = 500;
const TIME_LIMIT: Duration = Duration::from_secs(5);

pub fn run(_: Effort) -> Result<()> {
    let start = || StdioServer::start(&Launch::own("rules-search", "stdio")?);
    let list = |keyword| Request::call("list_rules", json!({"keyword": keyword}));
    let found = start()?.ask(&list("rust"))?;
    let name = found.pointer("/structuredContent/items/0/name").context("no sample matches")?;
    let cases = [
        ("`list_rules`, many matches", list("rust"), "items"),
        ("`list_rules`, no match", list("xylophone"), "hint"),
        ("`read_rule`", Request::call("read_rule", json!({"name": name})), "text"),
    ];

    let mut rows = Vec::new();
    for (label, request, member) in cases {
        // A new server and no warm-up, as the first call is one that a user waits for too.
        let mut server = start()?;
        let mut times = Vec::new();
        let since = Instant::now();
        while times.len() < CALLS && since.elapsed() < TIME_LIMIT {
            let started = Instant::now();
            let result = server.ask(&request)?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
            ensure!(result["structuredContent"].get(member).is_some(), "no {member} in {result}");
        }
        let slowest = times.iter().copied().fold(f64::NAN, f64::max);
        rows.push(report::row(label, [times[0], median(times), slowest], 2));
    }
    report::table(&["ms a call", "first", "median", "slowest"], &rows);
    Ok(())
}
