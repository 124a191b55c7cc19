//! Turns records into Markdown tables of counts.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use crate::arm::Arm;
use crate::episode::MAX_ROUNDS;
use crate::grade::{Outcome, yes_or_no};
use crate::record::{Entry, Episode, Record};
use crate::task::Kind;

const FAILURES: [(&str, &[Kind]); 6] = [
    ("Parameter mismatch", &[Kind::Parameter]),
    ("Execution failure", &[Kind::Execution]),
    ("Timeout", &[Kind::Timeout]),
    ("Truncation", &[Kind::Truncation]),
    ("Partial success", &[Kind::Partial]),
    ("All", &[Kind::Parameter, Kind::Execution, Kind::Timeout, Kind::Truncation, Kind::Partial]),
];

/// The report on `records`, which may come from several runs of one model.
pub fn render(records: &[Record]) -> Result<String> {
    let results = Results::new(records)?;
    let tables = [results.first_calls(), results.recovery(), results.wholeness(), results.tokens()];
    Ok(tables.join("\n"))
}

#[derive(Default)]
struct Results<'a> {
    arms: BTreeSet<Arm>,
    episodes: Vec<(Arm, &'a Episode)>,
    tokens: BTreeMap<&'a [String], BTreeMap<Arm, u64>>,
}

impl<'a> Results<'a> {
    fn new(records: &'a [Record]) -> Result<Self> {
        let Some(first) = records.first() else {
            bail!("there are no records; make some with `agent-eval run`");
        };
        let mut results = Self::default();
        let mut played = HashSet::new();
        for Record { model, arm, entry } in records {
            ensure!(
                *model == first.model,
                "these records mix {} and {model}; report on one model at a time",
                first.model
            );
            results.arms.insert(*arm);
            match entry {
                Entry::ToolList { tools, tokens } => {
                    results
                        .tokens
                        .entry(tools)
                        .or_default()
                        .extend(tokens.map(|count| (*arm, count)));
                }
                Entry::Episode(episode) => {
                    let task = &episode.task;
                    ensure!(
                        played.insert((arm, task)),
                        "task `{task}` is there twice for {arm}; leave one file out"
                    );
                    results.episodes.push((*arm, episode));
                }
            }
        }
        for (_, Episode { task, .. }) in &results.episodes {
            if let Some(arm) = results.arms.iter().find(|&arm| !played.contains(&(arm, task))) {
                bail!(
                    "task `{task}` is missing for {arm}, so the arms cannot be compared; finish that run"
                );
            }
        }
        Ok(results)
    }

    /// One row for each group and arm: the labels, the number of tasks, and a count for each column.
    fn table(&self, title: &str, groups: &[(&str, &[Kind])], columns: &[Column]) -> String {
        let mut header = vec![title.to_owned(), "Server".to_owned(), "Tasks".to_owned()];
        header.extend(columns.iter().map(|(name, _)| (*name).to_owned()));
        let mut rows = Vec::new();
        for (label, kinds) in groups {
            for arm in &self.arms {
                let episodes: Vec<&Episode> = (self.episodes.iter())
                    .filter(|(played_in, episode)| {
                        played_in == arm && kinds.contains(&episode.kind)
                    })
                    .map(|(_, episode)| *episode)
                    .collect();
                let count = |(_, applies): &Column| {
                    episodes.iter().filter(|episode| applies(episode)).count().to_string()
                };
                let mut row =
                    vec![(*label).to_owned(), arm.to_string(), episodes.len().to_string()];
                row.extend(columns.iter().map(count));
                rows.push(row);
            }
        }
        markdown(&header, &rows)
    }

    fn first_calls(&self) -> String {
        let columns: [Column; 5] = [
            ("Right", |episode| episode.outcome == Outcome::Done),
            ("Wrong write", |episode| episode.outcome == Outcome::WrongWrite),
            ("Other wrong call", |episode| episode.outcome == Outcome::OutOfRounds),
            ("No call", |episode| episode.outcome == Outcome::Stopped),
            ("Cut off", |episode| episode.outcome == Outcome::CutOff),
        ];
        self.table("First call", &[("Unaided", &[Kind::FirstCall])], &columns)
    }

    fn recovery(&self) -> String {
        let later = format!("In 2 to {MAX_ROUNDS}");
        let columns: [Column; 6] = [
            ("In 1 round", |episode| episode.outcome == Outcome::Done && episode.rounds.len() == 1),
            (&later, |episode| episode.outcome == Outcome::Done && episode.rounds.len() > 1),
            ("Wrong write", |episode| episode.outcome == Outcome::WrongWrite),
            ("Stopped", |episode| episode.outcome == Outcome::Stopped),
            ("Out of rounds", |episode| episode.outcome == Outcome::OutOfRounds),
            ("Cut off", |episode| episode.outcome == Outcome::CutOff),
        ];
        self.table("Recovery from", &FAILURES, &columns)
    }

    fn wholeness(&self) -> String {
        fn answer(episode: &Episode) -> Option<bool> {
            episode.answer.as_deref().and_then(yes_or_no)
        }
        let groups: [(&str, &[Kind]); 3] = [
            ("Cut", &[Kind::Truncation]),
            ("Partial", &[Kind::Partial]),
            ("Whole (control)", &[Kind::Control]),
        ];
        let columns: [Column; 4] = [
            ("Called whole", |episode| answer(episode) == Some(true)),
            ("Called incomplete", |episode| answer(episode) == Some(false)),
            ("Neither", |episode| episode.answer.is_some() && answer(episode).is_none()),
            ("Cut off", |episode| episode.answer.is_none()),
        ];
        self.table("Result", &groups, &columns)
    }

    fn tokens(&self) -> String {
        let mut header = vec!["Tokens for the tool list".to_owned()];
        header.extend(self.arms.iter().map(Arm::to_string));
        let row = |(tools, counts): (&&[String], &BTreeMap<Arm, u64>)| {
            let count = |arm| counts.get(arm).map_or("not reported".to_owned(), u64::to_string);
            let mut row = vec![format!("`{}`", tools.join("`, `"))];
            row.extend(self.arms.iter().map(count));
            row
        };
        markdown(&header, &self.tokens.iter().map(row).collect::<Vec<_>>())
    }
}

/// A heading, and which episodes count under it.
type Column<'a> = (&'a str, fn(&Episode) -> bool);

fn markdown(header: &[String], rows: &[Vec<String>]) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.iter().map(|row| line(row)).collect();
    format!("{}|{}\n{body}", line(header), "---|".repeat(header.len()))
}
