//! The same valid call on each SDK: server CPU, and calls per second.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use workload::Query;

use crate::cargo;
use crate::client::{HttpServer, Launch, Load, Request, Revision, Sample, StdioServer};
use crate::report::{self, Target, Verdict};
use crate::rounds::{Effort, TURN, interleave, median};

const CASES: [Case; 4] = [
    Case { name: "1 item, sequential", prefix: "rule-007", in_flight: 1 },
    Case { name: "1 item, 64 in flight", prefix: "rule-007", in_flight: 64 },
    Case { name: "50 items, sequential", prefix: "rule", in_flight: 1 },
    Case { name: "50 items, 64 in flight", prefix: "rule", in_flight: 64 },
];

struct Case {
    name: &'static str,
    prefix: &'static str,
    in_flight: usize,
}

/// Places in a list of contenders.
const OURS: usize = 0;
const RMCP: usize = 1;

struct Contender {
    name: &'static str,
    launch: Launch,
}

pub fn over_stdio(effort: Effort) -> Result<()> {
    let mut contenders = contenders("stdio")?;
    let launch = Launch::own("rmcp", "blocking-stdio")?;
    contenders.insert(RMCP + 1, Contender { name: "rmcp, `stdio()`", launch });
    let results = Results::of(effort.rounds(9), &contenders, |launch, load| {
        StdioServer::start(launch)?.measure(load)
    })?;
    results.print("");
    let cpu = CASES.iter().zip(&results.medians).map(|(case, medians)| {
        let what = format!("Server CPU against rmcp: {}", case.name);
        let [ours, rmcp] = [OURS, RMCP].map(|index| medians[index].cpu_microseconds);
        Verdict::ratio(what, ours, rmcp, Target::AtMost(1.0))
    });
    report::verdicts(&cpu.chain(results.against_fastest("")).collect::<Vec<_>>());
    Ok(())
}

pub fn over_http(effort: Effort) -> Result<()> {
    let contenders = contenders("http")?;
    let mut verdicts = Vec::new();
    for revision in [Revision::Stateless, Revision::Session] {
        let results = Results::of(effort.rounds(5), &contenders, |launch, load| {
            HttpServer::start(launch)?.measure(revision, load)
        })?;
        let suffix = format!(", {}", revision.name());
        results.print(&suffix);
        verdicts.extend(results.against_fastest(&suffix));
    }
    report::verdicts(&verdicts);
    Ok(())
}

fn contenders(transport: &str) -> Result<Vec<Contender>> {
    let target = cargo::target()?;
    eprintln!("(building tower-mcp and turbomcp, which takes minutes the first time)");
    cargo::run(&["build", "--release"], &cargo::package().join("other-sdks"), &target)?;
    let own = |name| anyhow::Ok(Contender { name, launch: Launch::own(name, transport)? });
    let other = |name| Contender {
        name,
        launch: Launch::new(target.join("release/other-sdks"), &["serve", name, transport]),
    };
    Ok(vec![own("failure-first")?, own("rmcp")?, other("tower-mcp"), other("turbomcp")])
}

/// A call of `find_rules`, and the data that every server must answer it with.
pub(super) fn find_rules(prefix: &str) -> Result<(Request, Value)> {
    let arguments = json!({"prefix": prefix, "min_score": 1, "limit": 50});
    let query: Query = serde_json::from_value(arguments.clone())?;
    Ok((Request::call("find_rules", arguments), serde_json::to_value(query.answer())?))
}

struct Results<'a> {
    contenders: &'a [Contender],
    /// By case, then by contender.
    medians: Vec<Vec<Sample>>,
}

impl<'a> Results<'a> {
    fn of(
        rounds: usize,
        contenders: &'a [Contender],
        measure: impl Fn(&Launch, Load<'_>) -> Result<Sample>,
    ) -> Result<Self> {
        let of_case = |&Case { name, prefix, in_flight }| {
            let (request, expected) = find_rules(prefix)?;
            let load = Load { request: &request, expected: Some(&expected), in_flight, time: TURN };
            let samples = interleave(rounds, contenders, |it| {
                measure(&it.launch, load).with_context(|| format!("{}: {name}", it.name))
            })?;
            let medians = samples.iter().map(|samples| Sample {
                calls_per_second: median(samples.iter().map(|it| it.calls_per_second)),
                cpu_microseconds: median(samples.iter().map(|it| it.cpu_microseconds)),
            });
            Ok(medians.collect())
        };
        Ok(Self { contenders, medians: CASES.iter().map(of_case).collect::<Result<_>>()? })
    }

    fn print(&self, suffix: &str) {
        self.table(&format!("Server CPU, µs a call{suffix}"), 1, |it| it.cpu_microseconds);
        self.table(&format!("Calls a second{suffix}"), 0, |it| it.calls_per_second);
    }

    fn table(&self, title: &str, decimals: usize, figure: fn(&Sample) -> f64) {
        let names = self.contenders.iter().map(|contender| contender.name);
        let headings: Vec<_> = std::iter::once(title).chain(names).collect();
        let rows = CASES.iter().zip(&self.medians);
        let rows = rows.map(|(case, it)| report::row(case.name, it.iter().map(figure), decimals));
        report::table(&headings, &rows.collect::<Vec<_>>());
    }

    fn against_fastest(&self, suffix: &str) -> impl Iterator<Item = Verdict> {
        CASES.iter().zip(&self.medians).map(move |(case, medians)| {
            let fastest = medians[RMCP..].iter().map(|it| it.calls_per_second).fold(0.0, f64::max);
            let what = format!("Calls a second against the fastest peer{suffix}: {}", case.name);
            Verdict::ratio(what, medians[OURS].calls_per_second, fastest, Target::AtLeast(1.0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_has_the_items_that_its_name_says() {
        for Case { name, prefix, .. } in CASES {
            let count = find_rules(prefix).unwrap().1["items"].as_array().unwrap().len();
            assert!(name.starts_with(&format!("{count} item")), "{name} has {count}");
        }
    }

    #[test]
    fn we_are_held_against_the_fastest_peer_and_not_against_ourselves() {
        let is_first = |speeds: [f64; 3]| {
            let sample = |calls_per_second| Sample { calls_per_second, cpu_microseconds: 1.0 };
            let results = Results { contenders: &[], medians: vec![speeds.map(sample).into()] };
            results.against_fastest("").all(|verdict| verdict.is_met())
        };
        assert!(is_first([3.0, 1.0, 2.0]));
        assert!(!is_first([2.0, 1.0, 3.0]));
        assert!(!is_first([2.0, 3.0, 1.0]));
    }
}
