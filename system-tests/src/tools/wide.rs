//! Tools whose bounds allow more than the server does. Each replies with a count of what it got.

use std::collections::BTreeMap;

use failure_first::prelude::*;
use serde_json::Value;

pub fn all() -> ToolSet {
    tools![take, take_once, hold, page]
}

#[derive(ToolInput)]
#[expect(dead_code, reason = "they are only counted")]
pub struct Row {
    /// The first.
    #[bounds(min = 0, max = 9, default = 1)]
    a: u8,
    /// The second.
    #[bounds(min = 0, max = 9, default = 1)]
    b: u8,
    /// The third.
    #[bounds(min = 0, max = 9, default = 1)]
    c: u8,
    /// The fourth.
    #[bounds(
        min_len = 0,
        max_len = 999,
        default = "the text that a row has unless it is given one"
    )]
    d: String,
}

/// Both variants fit any object with `inner`, so each level is copied to be tried.
#[derive(ToolInput)]
#[serde(untagged)]
#[expect(dead_code, reason = "they are only counted")]
pub enum Nest {
    /// A level.
    Level {
        /// The next.
        inner: Box<Nest>,
    },
    /// The last level.
    Last {
        /// Its texts.
        #[bounds(min_items = 0, max_items = 9_000_000, each(min_len = 0, max_len = 99))]
        inner: Vec<String>,
    },
}

/// A kept value in it has a path with every key above it.
#[derive(ToolInput)]
#[expect(dead_code, reason = "they are only counted")]
pub struct Folder {
    /// Those inside.
    #[bounds(min_items = 0, max_items = 9, keys(min_len = 1, max_len = 99))]
    folders: Option<BTreeMap<String, Folder>>,
    /// The sizes of its files.
    #[bounds(min_items = 0, max_items = 9_000_000, each(min = 0, max = 9))]
    sizes: Option<Vec<u8>>,
}

#[derive(ToolInput)]
pub struct Goods {
    /// Numbers.
    #[bounds(min_items = 0, max_items = 9_000_000, each(min = 0, max = 9_000_000))]
    numbers: Option<Vec<u64>>,
    /// Texts.
    #[bounds(min_items = 0, max_items = 9_000_000, each(min_len = 0, max_len = 9_000_000))]
    texts: Option<Vec<String>>,
    /// Secrets.
    #[bounds(min_items = 0, max_items = 9_000_000, each(min_len = 0, max_len = 99), secret)]
    secrets: Option<Vec<String>>,
    /// Rows.
    #[bounds(min_items = 0, max_items = 9_000_000)]
    rows: Option<Vec<Row>>,
    /// Lists of anything.
    #[bounds(
        min_items = 0,
        max_items = 9_000_000,
        each(min_items = 0, max_items = 9_000_000, each(max_bytes = 9_000_000))
    )]
    lists: Option<Vec<Vec<Value>>>,
    /// Levels.
    nest: Option<Nest>,
    /// Folders.
    folder: Option<Folder>,
}

impl Goods {
    fn count(&self) -> usize {
        self.numbers.iter().flatten().count()
            + self.texts.iter().chain(&self.secrets).flatten().count()
            + self.rows.iter().flatten().count()
            + self.lists.iter().flatten().flatten().count()
            + self.nest.iter().count()
            + self.folder.iter().count()
    }
}

/// Counts.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 2_000)
)]
pub async fn take(
    /// What to count.
    goods: Goods,
) -> usize {
    goods.count()
}

/// Counts. A retry must be recognised, so its values are kept.
#[failure_first_tool(effect(additive), timeout(cancel, after = "10m"), truncate(max_bytes = 2_000))]
pub async fn take_once(
    /// What to count.
    goods: Goods,
) -> usize {
    goods.count()
}

/// Counts, once the gate `hold` opens.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 2_000)
)]
pub async fn hold(
    /// What to count.
    goods: Goods,
) -> usize {
    let _act = crate::stage::Act::start("hold");
    crate::stage::wait_for("hold").await;
    goods.count()
}

/// Gives a text of this length.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 20_000)
)]
pub async fn page(
    /// The length.
    #[bounds(min = 0, max = 10_000)]
    length: usize,
) -> String {
    "x".repeat(length)
}
