//! The tools whose task records were captured from a release. Their names, parameters and results
//! are in those records, so they stay as they are. Each waits for the gate `stored`.

use std::collections::HashMap;
use std::time::Duration;

use failure_first::prelude::*;

use crate::stage::{self, Act};

const GATE: &str = "stored";

pub fn all() -> ToolSet {
    tools![stored_text, stored_media, stored_failure, stored_batch, stored_order, stored_blocking]
}

async fn work(context: &Context) {
    let act = Act::start(GATE);
    context.progress(1, 3, "waiting");
    stage::wait_for(GATE).await;
    act.done();
}

/// Gives a text.
#[failure_first_tool(
    effect(read_only),
    timeout(continue, after = "100ms", max_run = "10m"),
    truncate(max_bytes = 700)
)]
async fn stored_text(
    /// How many times it has its words.
    #[bounds(min = 1, max = 100, default = 1)]
    count: usize,
    /// The advice.
    #[bounds(min_len = 1, max_len = 50)]
    hint: Option<String>,
    context: Context,
) -> String {
    work(&context).await;
    if let Some(hint) = hint {
        context.hint(hint);
    }
    "a \"café\"\n".repeat(count)
}

/// Gives one block of each kind.
#[failure_first_tool(
    effect(additive, idempotent),
    timeout(continue, after = "100ms", max_run = "10m"),
    truncate(max_bytes = 2_000),
    plain = false
)]
async fn stored_media(context: Context) -> Media {
    work(&context).await;
    let described = Link::new("file:///chart.csv", "chart.csv").description("The figures.");
    Media::image([1], "image/png")
        .and(Media::audio([2], "audio/wav"))
        .and(described.mime_type("text/csv"))
        .and(Link::new("file:///bare", "bare"))
}

/// Fails midway.
#[failure_first_tool(
    effect(additive),
    timeout(continue, after = "100ms", max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
async fn stored_failure(
    /// A token.
    #[bounds(min_len = 8, max_len = 30, secret)]
    token: String,
    /// Whether the token is to blame.
    invalid: bool,
    context: Context,
) -> Result<(), Failure> {
    context.partial([format!("sent {token}")]);
    work(&context).await;
    if invalid {
        return Err(Failure::invalid("token", "it has expired", "Renew it."));
    }
    let failure = Failure::unavailable("the upstream is down", "Retry later.");
    Err(failure.retry_after(Duration::from_secs(5)).caused_by("for the log only"))
}

/// Does each item. Only "good" succeeds.
#[failure_first_tool(
    effect(additive),
    timeout(continue, after = "100ms", max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
async fn stored_batch(
    /// The items.
    #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 9))]
    items: Vec<String>,
    context: Context,
) -> Batch<u8> {
    work(&context).await;
    Batch::run(items, async |item| match item.as_str() {
        "good" => Ok(1),
        _ => Err(Failure::rejected("the item is bad", "Send a good one.")),
    })
    .await
}

#[derive(ToolInput)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(dead_code, reason = "it only goes into the join key")]
enum Delivery {
    /// It is fetched.
    Pickup,
    /// It is sent.
    Post {
        /// Where to.
        #[bounds(min_len = 1, max_len = 30)]
        city: String,
        /// Whether it is urgent.
        #[bounds(default = false)]
        express: bool,
    },
}

#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
#[expect(dead_code, reason = "it only goes into the join key")]
enum Payment {
    /// In cash.
    Cash,
    /// With a voucher of this number.
    Voucher(#[bounds(min = 1, max = u64::MAX)] u64),
}

/// Takes an order, with every kind of argument that goes into a join key.
#[failure_first_tool(
    effect(additive),
    timeout(async, max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
async fn stored_order(
    /// The weight of each part.
    #[bounds(min_items = 0, max_items = 9, keys(min_len = 1, max_len = 9), each(min = 0, max = 9))]
    parts: HashMap<String, f64>,
    /// Remarks.
    #[bounds(min_items = 0, max_items = 9, each(min_len = 0, max_len = 30))]
    notes: Option<Vec<String>>,
    /// How it gets there.
    delivery: Delivery,
    /// How it is paid.
    payment: Payment,
    /// Anything else.
    #[bounds(max_bytes = 100)]
    extra: Option<serde_json::Value>,
    context: Context,
) -> usize {
    drop((notes, delivery, payment, extra));
    work(&context).await;
    parts.len()
}

/// Waits on its thread, deaf to any stop.
#[failure_first_tool(
    effect(destructive),
    timeout(async, max_run = "10m"),
    truncate(max_bytes = 2_000)
)]
fn stored_blocking(context: Context) {
    let act = Act::start(GATE);
    context.progress(1, None, "");
    stage::block_for(GATE);
    act.done();
}
