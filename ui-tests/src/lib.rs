//! Every macro at work in a crate that depends on nothing but `failure-first` and `tokio`, under
//! strict lints. The tests also put this file through clippy, in editions 2021 and 2024.
//!
//! The bounds of a generic field are checked when rustc builds the code for a type, which trybuild
//! does not do. So those cases are here. These need no bounds:
//!
//! ```no_run
//! let _ = ui_tests::Shelf::<ui_tests::Pair<bool>>::tools(ui_tests::Shelf::default());
//! ```
//!
//! A `String` does, be it the parameter of a generic toolbox or the field of a generic type:
//!
//! ```compile_fail,E0080
//! let _ = ui_tests::Shelf::<String>::tools(ui_tests::Shelf::default());
//! ```
//!
//! ```compile_fail,E0080
//! let _ = ui_tests::Shelf::<ui_tests::Pair<String>>::tools(ui_tests::Shelf::default());
//! ```

#![deny(warnings, missing_docs, missing_debug_implementations, rust_2018_idioms)]
#![deny(
    trivial_casts,
    trivial_numeric_casts,
    unreachable_pub,
    unused_qualifications,
    unused_results
)]
#![deny(clippy::all, clippy::pedantic)]
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::Arc;

use failure_first::prelude::*;
use failure_first::rmcp::handler::server::wrapper::Parameters;
use tokio::sync::Mutex;

const LONGEST: usize = 20;
const HALF: f32 = 0.5;

/// Two of a kind.
#[derive(Debug, ToolInput)]
pub struct Pair<T> {
    /// The first.
    pub first: T,
    /// The second, if there is one.
    pub second: Option<T>,
}

#[derive(ToolInput)]
struct Word(#[bounds(min_len = 1, max_len = LONGEST, pattern = "^[a-z]+$")] String);

#[derive(Clone, Copy, ToolInput)]
#[serde(rename_all = "snake_case")]
enum Case {
    Lower,
    Upper,
}

/// What to look for.
#[derive(Debug, ToolInput)]
#[serde(default, rename_all = "camelCase")]
#[tool_input(text(min_len = 1, max_len = LONGEST))]
pub struct Search<T> {
    /// The values to look for.
    #[serde(flatten)]
    pub values: Option<Pair<T>>,
    /// Labels.
    #[serde(alias = "tags")]
    #[schemars(length(min = 0, max = LONGEST), inner(regex(pattern = "^[a-z]+$")))]
    pub labels: Vec<String>,
    /// A name or a number.
    pub place: Option<Option<Place>>,
    /// How often it was tried.
    #[serde(skip)]
    pub tries: u8,
}

impl<T> Default for Search<T> {
    fn default() -> Self {
        Self { values: None, labels: Vec::new(), place: None, tries: 1 }
    }
}

/// A place on a shelf.
#[derive(Debug, ToolInput)]
#[serde(untagged)]
pub enum Place {
    /// By its number.
    Number(#[schemars(range(min = 1, max = LONGEST))] u8),
    /// By its name.
    Name(#[bounds(min_len = 1, max_len = LONGEST, or_integer)] String),
}

/// Why a shelf did not do as it was asked.
#[derive(Debug, ToolFailure)]
pub enum ShelfError {
    /// There is no room.
    #[failure(rejected, cause = "the shelf holds {0} items", remedy = "Use another shelf.")]
    Full(usize),
}

/// Why the attic did not do as it was asked.
#[derive(Debug, ToolFailure)]
#[tool_failure(error)]
#[failure(transparent)]
pub struct AtticError(pub ShelfError);

impl std::fmt::Display for AtticError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a shelf in the attic failed")
    }
}

impl std::error::Error for AtticError {}

/// Repeats a word.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1m"),
    truncate(max_items = LONGEST, default_items = 5, max_bytes = 100 * LONGEST),
    rate(calls = LONGEST, per = "1s", by = caller),
    breaker(failures = 3, cooldown = "1s"),
)]
async fn repeat(
    /// The word.
    word: Word,
    /// How often.
    #[bounds(min = 1, max = LONGEST, default = 2)]
    times: usize,
    /// How to write it.
    #[bounds(default = Case::Lower)]
    case: Case,
    /// What to put after it.
    #[bounds(min_len = 0, max_len = 3)]
    ending: Option<&str>,
) -> Vec<String> {
    tokio::task::yield_now().await;
    let word = word.0 + ending.unwrap_or_default();
    match case {
        Case::Lower => vec![word; times],
        Case::Upper => vec![word.to_uppercase(); times],
    }
}

/// Adds weights.
#[failure_first_tool(effect(read_only), timeout(async, max_run = "1m"), truncate(max_bytes = 512))]
#[must_use]
pub fn weigh(
    /// The weights, by name.
    #[bounds(min_items = 0, max_items = 9, keys(min_len = 1, max_len = 9), each(min = -HALF, max = HALF))]
    weights: &BTreeMap<String, f32>,
    /// More weights.
    #[bounds(min_items = 0, max_items = 9, each(min = 0, max = 1.5), default = [0.5])]
    more: &[f32],
) -> f32 {
    weights.values().chain(more).sum()
}

/// Holds one item.
#[derive(Debug)]
pub struct Shelf<T>(Mutex<Vec<T>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

#[toolbox]
impl<T: ToolInput> Shelf<T> {
    /// Puts an item on the shelf.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn put(
        &self,
        /// The item.
        item: T,
    ) -> Result<(), ShelfError> {
        let mut items = self.0.lock().await;
        if !items.is_empty() {
            return Err(ShelfError::Full(items.len()));
        }
        items.push(item);
        Ok(())
    }

    /// Counts the labels that are looked for.
    #[failure_first_tool(
        effect(read_only),
        timeout(async, max_run = "1m"),
        truncate(max_bytes = 512)
    )]
    fn search(Parameters(search): Parameters<Search<T>>) -> usize {
        search.labels.into_iter().filter(|label| !label.is_empty()).count()
    }

    /// Counts the items.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn count(self: Arc<Self>, _: Context) -> usize {
        self.0.lock().await.len()
    }
}

/// All the tools of this crate.
pub fn all() -> ToolSet {
    tools![repeat, weigh].and(Shelf::<Pair<Word>>::tools(Shelf::default()))
}
