//! Results that do not reach the model whole.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use failure_first::prelude::*;
use failure_first_verify::{Class, Verdict};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{assert_says, only_finding, verifier};

#[tokio::test]
async fn a_value_that_never_fits_is_found() {
    /// Gives the settings.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn settings() -> Json<Vec<u32>> {
        Json((0..1_000).collect())
    }

    let finding = only_finding(&verifier(tools![settings]).run().await, "truncation", "too_large");
    assert_eq!(finding["call"], json!({}));
}

#[tokio::test]
async fn a_value_that_the_bounds_let_grow_too_large_is_found_at_that_size() {
    /// Gives zeros.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn zeros(
        /// How many.
        #[bounds(min = 0, max = 10_000)]
        count: usize,
    ) -> Json<Vec<u8>> {
        Json(vec![0; count])
    }

    let finding = only_finding(&verifier(tools![zeros]).run().await, "truncation", "too_large");
    // The envelope has 27 bytes, and each zero two.
    assert_eq!(finding["call"], json!({"count": (512 - 27) / 2 + 1}));
}

#[tokio::test]
async fn a_list_none_of_whose_items_fits_is_found() {
    /// Lists the reports.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_items = 5, max_bytes = 600)
    )]
    async fn reports() -> Vec<Vec<u32>> {
        vec![(0..1_000).collect(); 2]
    }

    only_finding(&verifier(tools![reports]).run().await, "truncation", "too_large");
}

#[tokio::test]
async fn a_field_that_is_written_unlike_its_schema_is_found() {
    #[derive(Serialize, JsonSchema)]
    struct Order {
        #[serde(serialize_with = "as_text")]
        id: u64,
    }

    fn as_text<S: Serializer>(id: &u64, json: S) -> Result<S::Ok, S::Error> {
        json.collect_str(id)
    }

    /// Lists the orders.
    #[failure_first_tool(
        effect(read_only),
        timeout(continue, after = "1m", max_run = "1h"),
        truncate(max_items = 5, max_bytes = 2_000)
    )]
    async fn orders(
        /// How many there are.
        #[bounds(min = 0, max = 50)]
        count: u64,
    ) -> Vec<Order> {
        (0..count).map(|id| Order { id }).collect()
    }

    let finding =
        only_finding(&verifier(tools![orders]).run().await, "truncation", "breaks_output_schema");
    assert_eq!(finding["call"], json!({"count": 1}));
    assert_says(&finding["cause"], r#"at '/items/0/id': "0" is not of type "integer""#);
}

#[tokio::test]
async fn a_result_that_is_no_json_is_found() {
    /// Gives a mean.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn mean(
        /// The numbers.
        #[bounds(min_items = 0, max_items = 10, each(min = -1.0, max = 1.0))]
        numbers: Vec<f64>,
    ) -> f64 {
        numbers.iter().sum::<f64>() / numbers.len() as f64
    }

    let finding = only_finding(&verifier(tools![mean]).run().await, "truncation", "invalid_output");
    assert_eq!(finding["call"], json!({"numbers": []}));
}

/// Lists the numbers under 60, by a function that may be at fault.
struct ByOffset(fn(&Window) -> Page<u64>);

#[toolbox(timeout(cancel, after = "1h"), truncate(max_items = 25, max_bytes = 2_000))]
impl ByOffset {
    /// Lists the numbers.
    #[failure_first_tool(effect(read_only))]
    async fn numbers(&self, window: Window) -> Page<u64> {
        self.0(&window)
    }
}

fn from(start: u64, window: &Window) -> impl Iterator<Item = u64> + use<> {
    (start..60).take(window.fetch())
}

async fn cause(tools: ToolSet) -> Value {
    only_finding(&verifier(tools).run().await, "truncation", "wrong_pages")["cause"].clone()
}

#[tokio::test]
async fn each_way_to_get_an_offset_wrong_is_found() {
    let shuffled = |window: &Window| {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let shift = CALLS.fetch_add(7, SeqCst);
        Page::new(from(window.offset(), window).map(|number| (number + shift) % 60))
    };
    let faults = [
        (
            ByOffset(|window| Page::new(from(0, window))),
            "item 13 is 13 with limit 25, but 0 with limit 13",
        ),
        (
            ByOffset(|window| Page::new(from(window.offset() + window.offset().min(1), window))),
            "item 13 is 13 with limit 25, but 14 with limit 13",
        ),
        (
            ByOffset(|window| Page::new(from(window.offset(), window).take(20))),
            "with limit 25 the list is complete after 20 items, but with limit 10 it has more",
        ),
        (
            ByOffset(|window| {
                Page::new(from(window.offset(), window).map(|it| it + 100)).total(1_000)
            }),
            "total is 1000",
        ),
        (ByOffset(shuffled), "the order of its items changes"),
    ];
    for (fault, words) in faults {
        assert_says(&cause(ByOffset::tools(fault)).await, words);
    }
    let sound = [
        ByOffset(|window| Page::new(from(window.offset(), window))),
        ByOffset(|window| {
            Page::new(from(window.offset(), window)).total(1_000).cut("the index has 60")
        }),
    ];
    for source in sound {
        let report = verifier(ByOffset::tools(source)).run().await;
        assert!(report.is_complete(), "{report}");
    }
}

#[tokio::test]
async fn a_cursor_that_repeats_an_item_is_found() {
    /// Lists events.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_items = 10, max_bytes = 2_000, paging = cursor)
    )]
    async fn events(window: Window) -> Page<u64> {
        let start = window.cursor().map_or(0, |token| token.parse().unwrap());
        let events: Vec<u64> = (start..30).take(window.fetch()).collect();
        // The next page should start after the last event, and not at it.
        let next = events.last().filter(|last| **last < 29).map(u64::to_string).unwrap_or_default();
        Page::new(events).next(next)
    }

    cause(tools![events]).await;
}

#[tokio::test]
async fn text_that_ignores_its_offset_is_found_though_it_fits_one_page() {
    /// Gives the licence.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 2_000),
        plain
    )]
    async fn licence(_window: Window) -> Text {
        Text::new("Do as you like.")
    }

    assert_says(&cause(tools![licence]).await, "the page at offset 8");
}

#[tokio::test]
async fn pages_that_cannot_be_compared_are_untested() {
    let stamped = |window: &Window| {
        static CLOCK: AtomicU64 = AtomicU64::new(0);
        Page::new(from(window.offset(), window).map(|_| CLOCK.fetch_add(1, SeqCst)))
    };
    let sources = [
        (ByOffset(stamped), "gave other data each time"),
        (
            ByOffset(|window| Page::new(from(window.offset() + 59, window))),
            "no result had a second page",
        ),
        (ByOffset(|_| Page::new([])), "every list was empty"),
    ];
    for (source, needs) in sources {
        let report = verifier(ByOffset::tools(source)).run().await;
        assert_eq!(
            report.verdict("numbers", Class::Truncation),
            Some(Verdict::Untested),
            "{report}"
        );
        assert_says(&report.to_json()["tools"][0]["truncation"]["needs"], needs);
    }
}

#[tokio::test]
async fn paging_by_page_number_is_found_with_the_call_that_is_wrong() {
    let by_number = ByOffset(|window| {
        let size = window.limit() as u64;
        Page::new((window.offset() / size * size..60).take(window.limit())).total(60)
    });
    let finding = only_finding(
        &verifier(ByOffset::tools(by_number)).run().await,
        "truncation",
        "wrong_pages",
    );
    assert_eq!(finding["call"], json!({"limit": 25, "offset": 1}));
}

#[tokio::test]
async fn a_list_that_grows_at_its_end_is_untested() {
    let growing = ByOffset(|window| {
        static LENGTH: AtomicU64 = AtomicU64::new(60);
        Page::new((window.offset()..LENGTH.fetch_add(1, SeqCst)).take(window.fetch()))
    });
    let report = verifier(ByOffset::tools(growing)).run().await;
    assert_eq!(report.verdict("numbers", Class::Truncation), Some(Verdict::Untested), "{report}");
}

#[tokio::test]
async fn a_value_that_is_too_large_only_at_two_bounds_together_is_found() {
    /// Joins tags.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 2_000)
    )]
    async fn join(
        /// The tags.
        #[bounds(min_items = 0, max_items = 50, each(min_len = 1, max_len = 200))]
        tags: Vec<String>,
    ) -> Json<[String; 1]> {
        Json([tags.concat()])
    }

    let finding = only_finding(&verifier(tools![join]).run().await, "truncation", "too_large");
    assert_eq!(finding["call"]["tags"].as_array().unwrap().len(), 10);
}
