//! A million mixed calls under a memory cap, and then clients that press on each limit.

mod mix;
mod pressure;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use self::mix::Kind;
use crate::client::{Launch, Ledger, StdioServer};
use crate::report;
use crate::rounds::{Effort, median};
use crate::servers::faulty::MEMORY_CAP_MEBIBYTES;

const IN_FLIGHT: usize = 64;
const MEMORY_SAMPLES: u64 = 100;
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// The most that memory in the last fifth of a run may be, as a multiple of that in the second.
const MAX_GROWTH: f64 = 1.1;

/// A cancel follows its call after up to this many others, so that it meets it at every stage.
const MAX_CANCEL_DELAY: u64 = 100;

struct Soak<'a> {
    server: StdioServer,
    kinds: &'a [Kind],
    ledger: Ledger,
    /// By id, a place in `kinds`.
    sent: Vec<usize>,
    /// By place in `kinds`.
    replies: Vec<u64>,
    wrong: u64,
    /// Resident memory, in MiB.
    memory: Vec<f64>,
}

#[derive(Deserialize)]
struct Reply {
    id: u64,
    #[serde(default)]
    result: Value,
}

pub fn run(effort: Effort) -> Result<()> {
    let calls = if effort == Effort::Full { 1_000_000 } else { 100_000 };
    let kinds = mix::kinds()?;
    let launch = Launch { lifetime: TIME_LIMIT, ..Launch::own("faulty", "stdio")? };
    let mut soak = Soak {
        server: StdioServer::start(&launch)?,
        kinds: &kinds,
        ledger: Ledger::default(),
        sent: Vec::new(),
        replies: vec![0; kinds.len()],
        wrong: 0,
        memory: Vec::new(),
    };
    let started = Instant::now();
    // The account is printed even if the server died, as that is when it is most wanted.
    let outcome = soak.drive(calls);
    soak.report(started.elapsed(), effort);
    outcome?;
    let pressed = pressure::run(effort);
    soak.check(effort)?;
    pressed
}

impl Soak<'_> {
    fn drive(&mut self, calls: u64) -> Result<()> {
        let deck = mix::deck(self.kinds);
        let mut random = fastrand::Rng::with_seed(7);
        let mut cancels = VecDeque::new();
        while self.ledger.sent() < calls {
            let index = deck[random.usize(..deck.len())];
            let kind = &self.kinds[index];
            let id = self.ledger.open(kind.is_cancelled);
            self.sent.push(index);
            self.server.send(&kind.request, id)?;
            if kind.is_cancelled {
                let due = id + random.u64(..=MAX_CANCEL_DELAY);
                cancels.insert(cancels.partition_point(|&(other, _)| other <= due), (due, id));
            }
            let is_last = id + 1 == calls;
            let ripe = cancels.partition_point(|&(due, _)| due <= id || is_last);
            cancels.drain(..ripe).try_for_each(|(_, id)| self.cancel(id))?;

            self.receive_until_owed(IN_FLIGHT - 1)?;
            if (id + 1).is_multiple_of(calls / MEMORY_SAMPLES) {
                self.memory.push(self.server.process.resident_mebibytes()?);
            }
        }
        self.receive_until_owed(0)?;
        // A second reply may come as late as the shutdown.
        self.server.hang_up();
        while self.receive()? {}
        Ok(())
    }

    fn cancel(&mut self, id: u64) -> Result<()> {
        let method = "notifications/cancelled";
        let line =
            format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{{"requestId":{id}}}}}"#);
        self.server.notify((line + "\n").as_bytes())
    }

    fn receive_until_owed(&mut self, owed: usize) -> Result<()> {
        while self.ledger.owed() > owed {
            ensure!(self.receive()?, "{}", self.server.process.gone());
        }
        Ok(())
    }

    /// `false` once the server has closed its output.
    fn receive(&mut self) -> Result<bool> {
        let Some(line) = self.server.receive()? else { return Ok(false) };
        let text = || String::from_utf8_lossy(line);
        let Reply { id, result } =
            serde_json::from_slice(line).with_context(|| format!("not a reply: {}", text()))?;
        self.ledger.answer(id);
        if let Some(&index) = self.sent.get(usize::try_from(id)?) {
            self.replies[index] += 1;
            if !self.kinds[index].is_answered_by(&result) {
                self.wrong += 1;
                if self.wrong <= 3 {
                    eprintln!("wrong reply ({}): {}", self.kinds[index].name, text().trim_end());
                }
            }
        }
        Ok(true)
    }

    fn report(&self, time: Duration, effort: Effort) {
        let rows = self.kinds.iter().enumerate().map(|(index, kind)| {
            let sent = self.sent.iter().filter(|&&it| it == index).count();
            report::row(kind.name, [sent as f64, self.replies[index] as f64], 0)
        });
        let calls = report::number(self.ledger.sent() as f64, 0);
        let title = format!("{calls} calls in {:.0} s", time.as_secs_f64());
        report::table(&[&title, "sent", "replies"], &rows.collect::<Vec<_>>());

        let fifths = fifths(&self.memory);
        let highest = self.memory.iter().copied().fold(0.0, f64::max);
        let title = format!("Under a cap of {MEMORY_CAP_MEBIBYTES} MiB");
        report::table(
            &[&title, "1st fifth", "2nd", "3rd", "4th", "5th", "highest sample"],
            &[report::row("Resident memory, MiB", fifths.into_iter().chain([highest]), 1)],
        );

        let mut results = Vec::new();
        for (label, count) in self.faults() {
            results.push((label, report::number(count as f64, 0)));
        }
        if effort == Effort::Full {
            let (early, late) = early_and_late(&self.memory);
            results.push(("Memory, last fifth against the second", report::ratio(late, early)));
        }
        report::results(&results);
    }

    /// The counts that must be zero.
    fn faults(&self) -> [(&'static str, u64); 3] {
        [
            ("Calls without a reply, not cancelled", self.ledger.owed() as u64),
            ("Second replies, and replies to no call", self.ledger.surplus()),
            ("Replies of the wrong kind", self.wrong),
        ]
    }

    fn check(&self, effort: Effort) -> Result<()> {
        for (label, count) in self.faults() {
            ensure!(count == 0, "{label}: {count}, and there must be none");
        }
        // A quick run is all warm-up.
        if effort == Effort::Full {
            check_flat(&self.memory)?;
        }
        Ok(())
    }
}

fn fifths(samples: &[f64]) -> [f64; 5] {
    let edge = |fifth: usize| samples.len() * fifth / 5;
    std::array::from_fn(|fifth| median(samples[edge(fifth)..edge(fifth + 1)].iter().copied()))
}

/// The first fifth is the warm-up, in which threads start and buffers grow.
fn early_and_late(memory: &[f64]) -> (f64, f64) {
    let [_, early, .., late] = fifths(memory);
    (early, late)
}

fn check_flat(memory: &[f64]) -> Result<()> {
    let (early, late) = early_and_late(memory);
    let is_flat = late > 0.0 && late <= early * MAX_GROWTH;
    ensure!(is_flat, "memory went from {early:.2} to {late:.2} MiB; the limit is {MAX_GROWTH}x");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_flat(mebibytes: impl Fn(f64) -> f64) -> bool {
        check_flat(&(0..100).map(|sample| mebibytes(sample.into())).collect::<Vec<_>>()).is_ok()
    }

    #[test]
    fn a_warm_up_is_flat_and_a_leak_of_four_bytes_a_call_is_not() {
        assert!(is_flat(|sample| 5.0 + sample.min(10.0)));
        assert!(!is_flat(|sample| 15.0 + sample * 10_000.0 * 4.0 / 1_048_576.0));
    }

    #[test]
    fn no_samples_are_not_flat() {
        assert!(check_flat(&[]).is_err());
    }
}
