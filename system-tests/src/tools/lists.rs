//! Batches and lazy lists that can be cut short.

use failure_first::prelude::*;

use crate::stage::{self, Act, TICK};

/// An item is named for what it does.
async fn item(name: String) -> Result<String, Failure> {
    let act = Act::start(&name);
    match name.as_str() {
        "bad" => return Err(Failure::rejected("the item is bad", "Send a good one.")),
        "panic" => panic!("the item broke"),
        "wait" => stage::wait_for("wait").await,
        "block" => stage::block_for("block"),
        _ => {}
    }
    Ok(act.done())
}

/// Does each item.
#[failure_first_tool(effect(additive), timeout(cancel, after = "1s"), truncate(max_bytes = 4_000))]
pub async fn batch(
    /// The items.
    #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 9))]
    items: Vec<String>,
) -> Batch<String> {
    Batch::run(items, item).await
}

/// Does each item in the background.
#[failure_first_tool(
    effect(additive),
    timeout(async, max_run = "10m"),
    truncate(max_bytes = 4_000)
)]
pub async fn batch_background(
    /// The items.
    #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 9))]
    items: Vec<String>,
) -> Batch<String> {
    Batch::run(items, item).await
}

/// Does each item on its thread.
#[failure_first_tool(effect(additive), timeout(cancel, after = "1s"), truncate(max_bytes = 4_000))]
pub fn batch_blocking(
    /// The items.
    #[bounds(min_items = 1, max_items = 9, each(min_len = 1, max_len = 9))]
    items: Vec<String>,
    context: Context,
) -> Batch<String> {
    Batch::run_blocking(items, |name| {
        let act = Act::start(&name);
        while name == "wait" && !stage::is_open("wait") {
            context.check_cancelled()?;
            std::thread::sleep(TICK);
        }
        Ok::<_, Failure>(act.done())
    })
}

/// Finds some numbers at once, and then no more in time.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "1s"),
    truncate(max_items = 1_000, max_bytes = 8_000)
)]
pub async fn lazy(
    /// How many come at once.
    #[bounds(min = 0, max = 9)]
    found: u32,
    /// Whether the next blocks until the gate `lazy` opens, or only until the deadline has passed.
    stuck: bool,
    context: Context,
) -> Lazy<u32> {
    let past_deadline = context.deadline().expect("a call has a deadline") + 5 * TICK;
    Lazy::new((0..).inspect(move |number| match (*number < found, stuck) {
        (true, _) => {}
        (false, true) => stage::block_for("lazy"),
        (false, false) => std::thread::sleep(past_deadline - std::time::Instant::now()),
    }))
}
