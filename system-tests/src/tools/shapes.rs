//! A tool for each shape of reply.

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub fn all() -> ToolSet {
    tools![
        nothing, number, text, list, page, stream, record, raw, raw_list, raw_later, account,
        media, link
    ]
}

/// Declares read-only tools that differ only in their function and in how they are cut.
macro_rules! shapes {
    ($(#[truncate $truncate:tt] async fn $name:ident $parameters:tt -> $output:ty $body:block)*) => {$(
        /// Gives one shape of reply.
        #[failure_first_tool(effect(read_only), timeout(cancel, after = "10m"), truncate $truncate)]
        async fn $name $parameters -> $output $body
    )*};
}

#[derive(ToolInput)]
struct Words(#[bounds(min_len = 0, max_len = 200_000)] String);

#[derive(ToolInput)]
struct Count(#[bounds(min = 0, max = 100)] u32);

#[derive(Serialize, JsonSchema)]
struct Record {
    name: Option<String>,
    body: Text,
}

/// JSON that is written as it came, with any line breaks between its tokens.
#[derive(Serialize, JsonSchema)]
struct Raw(#[schemars(with = "Value")] Box<RawValue>);

impl Raw {
    fn new(json: Words) -> Result<Self, Failure> {
        RawValue::from_string(json.0).map(Self).or_rejected("Send valid JSON.")
    }
}

shapes! {
    #[truncate(max_bytes = 512)]
    async fn nothing() -> () {}

    #[truncate(max_bytes = 512)]
    async fn number(/** A count. */ count: Count) -> f64 {
        f64::from(count.0) / 10.0
    }

    #[truncate(max_bytes = 150_000)]
    async fn text(/** The text. */ words: Words) -> String {
        words.0
    }

    #[truncate(max_items = 3, max_bytes = 1_000)]
    async fn list(/** How many. */ count: Count, context: Context) -> Vec<u32> {
        context.hint("They start at 0.");
        (0..count.0).collect()
    }

    #[truncate(max_items = 3, max_bytes = 1_000, paging = cursor)]
    async fn page(_window: Window) -> Page<u32, Vec<&'static str>> {
        Page::new([1, 2]).meta(vec!["id"]).next("more")
    }

    #[truncate(max_items = 3, max_bytes = 1_000)]
    async fn stream() -> Lazy<u32> {
        Lazy::new(0..)
    }

    #[truncate(max_bytes = 600)]
    async fn record(/** Its body. */ words: Words) -> Json<Record> {
        Json(Record { name: None, body: words.0.into() })
    }

    #[truncate(max_bytes = 1_000)]
    async fn raw(/** JSON text. */ json: Words) -> Result<Json<Raw>, Failure> {
        Raw::new(json).map(Json)
    }

    #[truncate(max_items = 3, max_bytes = 1_000)]
    async fn raw_list(/** JSON text. */ json: Words) -> Result<Vec<Raw>, Failure> {
        Ok(vec![Raw::new(json)?])
    }

    #[truncate(max_bytes = 1_000)]
    async fn account() -> Batch<u32> {
        let batch = Batch::new(["good", "bad"]);
        batch.succeed(0, 1);
        batch.fail(1, Failure::rejected("it is bad", "Send a good one."));
        batch
    }

    #[truncate(max_bytes = 1_000)]
    async fn link() -> Link {
        Link::new("file:///a", "a")
    }
}

/// Gives JSON text back, as a task.
#[failure_first_tool(
    effect(read_only),
    timeout(async, max_run = "10m"),
    truncate(max_bytes = 1_000)
)]
async fn raw_later(
    /// JSON text.
    json: Words,
) -> Result<Json<Raw>, Failure> {
    Raw::new(json).map(Json)
}

/// Gives media beside an envelope.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "10m"),
    truncate(max_bytes = 1_000),
    plain = false
)]
async fn media() -> Media {
    Media::image(super::PNG, "image/png").and(Media::audio("hi", "audio/wav"))
}
