//! The same valid call on each SDK: server CPU, and calls per second.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use workload::Query;

use crate::cargo;
use crate::client::{HttpServer, Launch, Load, Request, Revision, Sample, StdioServer};
use crate::report;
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
/// Only over stdio.
const RMCP_BLOCKING: usize = 2;
/// Only over stdio, after all the peers.
const OURS_WITH_POLICY: usize = 5;

struct Contender {
    name: &'static str,
    launch: Launch,
}

/// A column of ratios. From the samples of one case, it gives failure-first's cost and the other's.
struct Ratio {
    heading: &'static str,
    costs: fn(&[Sample]) -> (f64, f64),
}

impl Ratio {
    fn of(&self, samples: &[Sample]) -> String {
        let (ours, other) = (self.costs)(samples);
        report::ratio(ours, other)
    }
}

const CPU_RMCP: Ratio = Ratio {
    heading: "CPU against rmcp",
    costs: |samples| (samples[OURS].cpu_microseconds, samples[RMCP].cpu_microseconds),
};

const CPU_RMCP_BLOCKING: Ratio = Ratio {
    heading: "CPU against rmcp, `stdio()`",
    costs: |samples| (samples[OURS].cpu_microseconds, samples[RMCP_BLOCKING].cpu_microseconds),
};

const CPU_WITH_POLICY: Ratio = Ratio {
    heading: "with a policy, CPU against rmcp",
    costs: |samples| (samples[OURS_WITH_POLICY].cpu_microseconds, samples[RMCP].cpu_microseconds),
};

const TIME_RMCP: Ratio = Ratio {
    heading: "time against rmcp",
    costs: |samples| (seconds_a_call(&samples[OURS]), seconds_a_call(&samples[RMCP])),
};

const TIME_FASTEST: Ratio = Ratio {
    heading: "time against the fastest peer",
    costs: |samples| {
        let peers = samples.iter().take(OURS_WITH_POLICY).skip(RMCP);
        let fastest = peers.map(seconds_a_call).fold(f64::NAN, f64::min);
        (seconds_a_call(&samples[OURS]), fastest)
    },
};

fn seconds_a_call(sample: &Sample) -> f64 {
    sample.calls_per_second.recip()
}

pub fn over_stdio(effort: Effort) -> Result<()> {
    let mut contenders = contenders("stdio")?;
    let launch = Launch::own("rmcp", "blocking-stdio")?;
    contenders.insert(RMCP_BLOCKING, Contender { name: "rmcp, `stdio()`", launch });
    let launch = Launch::own("policy", "stdio")?;
    contenders.insert(OURS_WITH_POLICY, Contender { name: "failure-first, with a policy", launch });
    let results = Results::of(effort.rounds(15), &contenders, |launch, load| {
        StdioServer::start(launch)?.measure(load)
    })?;
    results.print("", &[CPU_RMCP, CPU_RMCP_BLOCKING, TIME_RMCP, TIME_FASTEST, CPU_WITH_POLICY]);
    Ok(())
}

pub fn over_http(effort: Effort) -> Result<()> {
    let contenders = contenders("http")?;
    for revision in [Revision::Stateless, Revision::Session] {
        let results = Results::of(effort.rounds(9), &contenders, |launch, load| {
            HttpServer::start(launch)?.measure(revision, load)
        })?;
        results.print(&format!(", {}", revision.name()), &[CPU_RMCP, TIME_RMCP, TIME_FASTEST]);
    }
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

    fn print(&self, suffix: &str, ratios: &[Ratio]) {
        self.table(&format!("Server CPU, µs a call{suffix}"), 1, |it| it.cpu_microseconds);
        self.table(&format!("Calls a second{suffix}"), 0, |it| it.calls_per_second);
        self.ratio_table(&format!("Cost of a call{suffix}"), ratios);
    }

    fn table(&self, title: &str, decimals: usize, figure: fn(&Sample) -> f64) {
        let names = self.contenders.iter().map(|contender| contender.name);
        let headings: Vec<_> = std::iter::once(title).chain(names).collect();
        let rows = CASES.iter().zip(&self.medians);
        let rows = rows.map(|(case, it)| report::row(case.name, it.iter().map(figure), decimals));
        report::table(&headings, &rows.collect::<Vec<_>>());
    }

    fn ratio_table(&self, title: &str, ratios: &[Ratio]) {
        let mut headings = vec![title];
        headings.extend(ratios.iter().map(|ratio| ratio.heading));
        let mut rows = Vec::new();
        for (case, medians) in CASES.iter().zip(&self.medians) {
            let mut row = vec![case.name.to_owned()];
            row.extend(ratios.iter().map(|ratio| ratio.of(medians)));
            rows.push(row);
        }
        report::table(&headings, &rows);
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
    fn fewer_calls_a_second_are_a_higher_ratio_and_we_are_not_our_own_peer() {
        let ratios = |speeds: &[f64]| {
            let sample = |&calls_per_second| Sample { calls_per_second, cpu_microseconds: 1.0 };
            let samples: Vec<_> = speeds.iter().map(sample).collect();
            [TIME_RMCP, TIME_FASTEST].map(|ratio| ratio.of(&samples))
        };
        assert_eq!(ratios(&[4.0, 1.0, 2.0]), ["0.25x", "0.50x"]);
        assert_eq!(ratios(&[2.0, 1.0, 3.0]), ["0.50x", "1.50x"]);
        assert_eq!(ratios(&[2.0, 3.0, 1.0]), ["1.50x", "1.50x"]);
        assert_eq!(ratios(&[2.0, 1.0, 1.0, 1.0, 3.0, 8.0]), ["0.50x", "1.50x"]);
    }
}
