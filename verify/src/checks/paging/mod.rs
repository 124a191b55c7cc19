//! Pages give each item once.
//!
//! Nothing says which items there should be. But that does not depend on where pages end, so a
//! result is read several times, in pages of different sizes, and the readings must agree.

mod reading;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use failure_first::__private::Paging;
use failure_first::Code;
use serde_json::Value;

use self::reading::{Page, Reading};
use super::Tool;
use crate::trial::{Plan, Trial};

/// How many pages are read at the largest size, at about half of that, and one item at a time.
const LARGE_PAGES: usize = 25;
const SMALLER_PAGES: usize = 2 * LARGE_PAGES + 2;
const SINGLE_PAGES: usize = 5;

/// How often a result is read if its source changes meanwhile, as at the tick of a clock.
const ATTEMPTS: usize = 3;

#[derive(Clone, PartialEq)]
pub(super) enum Outcome {
    /// The readings agree, and this many calls for a later part went into them.
    Agreed(usize),
    /// The same call gave other data, so readings cannot be compared.
    Unsteady,
    Wrong(WrongPage),
}

#[derive(Clone, PartialEq)]
pub(super) struct WrongPage {
    pub cause: String,
    /// Which of the calls shows it.
    pub trial: usize,
}

/// Reads the result of `arguments`. It also gives the calls that it made.
///
/// `patience` is the deadline of each call. No reading goes past its second page after that time.
pub(super) async fn read(
    tool: &Tool<'_>,
    arguments: &Value,
    patience: Duration,
) -> (Outcome, Vec<Trial>) {
    let mut reader = Reader { tool, arguments, patience, trials: Vec::new(), later_parts: 0 };
    let since = Instant::now();
    let mut outcome = Outcome::Unsteady;
    for _ in 0..ATTEMPTS {
        if outcome == Outcome::Unsteady && since.elapsed() < 2 * patience {
            reader.later_parts = 0;
            outcome = if tool.is_list() { reader.list().await } else { reader.text().await };
        }
    }
    (outcome, reader.trials)
}

struct Reader<'a> {
    tool: &'a Tool<'a>,
    arguments: &'a Value,
    patience: Duration,
    trials: Vec<Trial>,
    later_parts: usize,
}

impl Reader<'_> {
    async fn list(&mut self) -> Outcome {
        let max_items = self.tool.contract.max_items;
        let large = self.reading(max_items, LARGE_PAGES).await;
        let Some(first_size) = large.pages.first().map(|page| page.items().len()) else {
            return Outcome::Agreed(0);
        };
        let mut others = Vec::new();
        if first_size > 2 {
            others.push(self.reading(Some(first_size.div_ceil(2)), SMALLER_PAGES).await);
        }
        if max_items > Some(1) {
            others.push(self.reading(Some(1), SINGLE_PAGES).await);
        }
        let all = || [&large].into_iter().chain(&others);
        let mut wrong = all().find_map(|reading| reading.wrong.clone());
        wrong = wrong.or_else(|| others.iter().find_map(|other| large.differs_from(other)));
        wrong = wrong.or_else(|| all().find_map(Reading::wrong_total));
        if wrong.is_none() && self.tool.contract.takes_window() {
            wrong = large.never_moves_on(LARGE_PAGES);
        }
        // Each offset so far was a multiple of its limit, which hides paging by page number.
        if wrong.is_none() && first_size > 1 {
            wrong = self.page_at(1, max_items).await.and_then(|page| large.differs_at(1, &page));
        }

        // A list may have changed at its end alone, which matters only if a reading was at odds.
        let pages =
            if wrong.is_some() { large.pages.len() + usize::from(large.has_ended) } else { 1 };
        let again = self.reading(max_items, pages).await;
        if !large.is_repeated_by(&again) {
            return large.changing_order(&again).map_or(Outcome::Unsteady, Outcome::Wrong);
        }
        wrong.map_or(Outcome::Agreed(self.later_parts), Outcome::Wrong)
    }

    async fn text(&mut self) -> Outcome {
        let reading = self.reading(None, LARGE_PAGES).await;
        let Some(first) = reading.pages.first().map(Page::text) else { return Outcome::Agreed(0) };
        let mut wrong = reading.wrong.clone().or_else(|| reading.wrong_size());
        let middle = (first.len().div_ceil(2)..first.len()).find(|at| first.is_char_boundary(*at));
        if let Some(middle) = middle.filter(|_| wrong.is_none()) {
            let page = self.page_at(middle, None).await;
            wrong = page.and_then(|page| reading.text_differs_at(middle, &page));
        }
        if !reading.is_repeated_by(&self.reading(None, 1).await) {
            return Outcome::Unsteady;
        }
        wrong.map_or(Outcome::Agreed(self.later_parts), Outcome::Wrong)
    }

    async fn reading(&mut self, limit: Option<usize>, max_pages: usize) -> Reading {
        let mut reading = Reading { limit, ..Reading::default() };
        let mut starts = HashSet::new();
        let mut start = None;
        let since = Instant::now();
        while reading.pages.len() < max_pages
            && (reading.pages.len() < 2 || since.elapsed() < self.patience)
        {
            let Some(page) = self.page(limit, start.clone()).await else {
                reading.wrong = start.and_then(|(name, _)| self.refused_page(name));
                break;
            };
            start = page.next();
            reading.has_ended = page.is_last();
            if let Some((name, at)) = &start
                && !starts.insert(at.clone())
            {
                reading.wrong = page.wrong(format!(
                    "its pages never end, as one gives the {name} of an earlier one"
                ));
            }
            reading.pages.push(page);
            if start.is_none() || reading.wrong.is_some() {
                break;
            }
        }
        reading
    }

    /// `None` also if the tool pages by cursor.
    async fn page_at(&mut self, offset: usize, limit: Option<usize>) -> Option<Page> {
        if self.tool.contract.paging() != Paging::Offset {
            return None;
        }
        self.page(limit, Some(("offset", offset.into()))).await
    }

    /// `None` unless the call succeeds in time.
    async fn page(&mut self, limit: Option<usize>, start: Option<(&str, Value)>) -> Option<Page> {
        let is_later = start.is_some();
        let mut arguments = self.arguments.clone();
        for (name, value) in limit.map(|limit| ("limit", limit.into())).into_iter().chain(start) {
            arguments[name] = value;
        }
        let trial = self.tool.call(&arguments, Plan::Run(self.patience)).await;
        let is_page = trial.is_success() && !trial.is_cut_short();
        let page = is_page.then(|| Page::new(&trial.reply, self.trials.len()));
        self.later_parts += usize::from(is_page && is_later);
        self.trials.push(trial);
        page
    }

    /// It is no fault of paging if the source is down or slow, or if the body is at fault anyway.
    fn refused_page(&self, parameter: &str) -> Option<WrongPage> {
        let last = self.trials.last()?;
        let is_refused =
            last.is_invalid() || last.is(Code::ExecNotFound) || last.is(Code::ExecRejected);
        let cause = format!("it refuses the {parameter} that it gave");
        is_refused.then(|| WrongPage { cause, trial: self.trials.len() - 1 })
    }
}
