//! Long lists whose items count what the library does with them.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use failure_first::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};

static MADE: AtomicU64 = AtomicU64::new(0);
static SERIALISED: AtomicU64 = AtomicU64::new(0);
static SCHEMAS: AtomicU64 = AtomicU64::new(0);

#[derive(Deserialize)]
struct Row(String);

impl Row {
    fn new(number: u32) -> Self {
        MADE.fetch_add(1, Relaxed);
        Self(format!("row {number:08} of the table"))
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SERIALISED.fetch_add(1, Relaxed);
        self.0.serialize(serializer)
    }
}

impl JsonSchema for Row {
    fn schema_name() -> Cow<'static, str> {
        "Row".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        SCHEMAS.fetch_add(1, Relaxed);
        String::json_schema(generator)
    }
}

#[derive(Serialize, JsonSchema)]
struct Counts {
    made: u64,
    serialised: u64,
    schemas: u64,
}

/// Lists rows that are made on demand.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10s"),
    truncate(max_items = 100, max_bytes = 8_000)
)]
async fn lazy_rows(
    /// How many rows there are.
    #[bounds(min = 0, max = 10_000_000)]
    count: u32,
) -> Lazy<Row> {
    Lazy::new((0..count).map(Row::new))
}

/// Lists rows that are all in memory.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10s"),
    truncate(max_items = 1_000, max_bytes = 8_000)
)]
async fn stored_rows(
    /// How many rows there are.
    #[bounds(min = 0, max = 100_000)]
    count: u32,
) -> Vec<Row> {
    (0..count).map(Row::new).collect()
}

/// Says what was done with rows since the last time, and starts again from zero.
#[failure_first_tool(
    effect(destructive),
    timeout(cancel, after = "10s"),
    truncate(max_bytes = 512)
)]
async fn take_counts(
    /// Unused. It puts a row in an input schema too.
    #[bounds(max_bytes = 100)]
    row: Option<Row>,
) -> Json<Counts> {
    drop(row);
    let [made, serialised, schemas] = [&MADE, &SERIALISED, &SCHEMAS].map(|it| it.swap(0, Relaxed));
    Json(Counts { made, serialised, schemas })
}

pub fn tools() -> ToolSet {
    tools![lazy_rows, stored_rows, take_counts]
}
