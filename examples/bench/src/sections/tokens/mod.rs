//! What the tool lists of two examples cost in tokens, beside the same tools on plain rmcp.

mod likeness;
mod listing;

use anyhow::{Context, Result};
use failure_first::Server;
use serde_json::{Value, json};
use tiktoken_rs::CoreBPE;

use self::listing::{Listing, name_of};
use crate::report;
use crate::rounds::Effort;
use crate::servers::examples;

struct Example {
    name: &'static str,
    server: fn() -> Result<Server>,
}

const EXAMPLES: [Example; 2] = [
    Example { name: "tracker", server: examples::tracker },
    Example { name: "workspace", server: examples::workspace },
];

impl Example {
    /// The example's own listing, and that of its twin.
    fn listings(&self) -> Result<(Listing, Listing)> {
        Ok((Listing::fetch(self.name)?, Listing::fetch(&format!("{}-twin", self.name))?))
    }
}

pub fn run(_: Effort) -> Result<()> {
    let counter = Counter(tiktoken_rs::o200k_base()?);
    for example in EXAMPLES {
        let name = example.name;
        let (ours, twin) = example.listings()?;
        likeness::check(&(example.server)()?, &ours, &twin)
            .with_context(|| format!("update examples/bench/src/servers/twins/{name}.rs"))?;
        let title = format!("Tokens, {name}");
        report::table(&[&title, "failure-first", "rmcp", "ratio"], &counter.rows(&ours, &twin));
    }
    Ok(())
}

/// Prints every listing as one JSON object, even those of a twin that differs from its original.
pub fn print_listings() -> Result<()> {
    let mut all = json!({});
    for example in EXAMPLES {
        let (ours, twin) = example.listings()?;
        all[example.name] = json!({"failure-first": ours, "rmcp": twin});
    }
    println!("{all:#}");
    Ok(())
}

struct Counter(CoreBPE);

impl Counter {
    fn rows(&self, ours: &Listing, twin: &Listing) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for tool in ours.tools() {
            let name = name_of(tool);
            let plain = twin.tool(name).map_or(0, |tool| self.tool(tool));
            rows.push(row(&format!("`{name}`"), self.tool(tool), plain));
        }
        let both = |label, count: &dyn Fn(&Listing) -> usize| row(label, count(ours), count(twin));
        rows.extend([
            both("instructions", &|listing| self.text(&listing.instructions)),
            both("**all that reaches a model**", &|listing| self.seen_by_model(listing)),
            both("the whole `tools/list` result", &|listing| {
                self.text(&listing.result.to_string())
            }),
        ]);
        rows
    }

    fn seen_by_model(&self, listing: &Listing) -> usize {
        let tools: usize = listing.tools().iter().map(|tool| self.tool(tool)).sum();
        tools + self.text(&listing.instructions)
    }

    /// Of the members that a client passes on to a model.
    fn tool(&self, tool: &Value) -> usize {
        let passed_on = json!({
            "name": tool["name"],
            "description": tool["description"],
            "inputSchema": tool["inputSchema"],
        });
        self.text(&passed_on.to_string())
    }

    fn text(&self, text: &str) -> usize {
        self.0.encode_ordinary(text).len()
    }
}

fn row(label: &str, ours: usize, twin: usize) -> Vec<String> {
    let mut row = report::row(label, [ours as f64, twin as f64], 0);
    row.push(report::ratio(ours as f64, twin as f64));
    row
}
