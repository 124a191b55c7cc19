//! Valid calls that end in `EXEC_INTERNAL`, and how small they are made.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use failure_first::prelude::*;
use failure_first_verify::{Class, Verdict};
use serde_json::{Value, json};

use crate::{assert_says, only_finding, verifier};

async fn finding(tools: ToolSet) -> Value {
    only_finding(&verifier(tools).run().await, "execution", "internal_error")
}

#[tokio::test]
async fn an_overflow_is_found_where_it_begins_and_with_its_panic() {
    /// Gives a power of two.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn power(
        /// The exponent.
        #[bounds(min = 0, max = 1_000)]
        exponent: u32,
        /// A remark.
        #[bounds(min_len = 0, max_len = 50)]
        _remark: Option<String>,
    ) -> u32 {
        2_u32.checked_pow(exponent).expect("the power fits")
    }

    let finding = finding(tools![power]).await;
    assert_eq!(finding["call"], json!({"exponent": 32}));
    assert_says(&finding["cause"], "the power fits");
    assert_says(&finding["cause"], "execution.rs");
}

#[tokio::test]
async fn text_that_is_cut_inside_a_character_is_found() {
    /// Gives the start of a title.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn headline(
        /// The title.
        #[bounds(min_len = 1, max_len = 200)]
        title: String,
    ) -> String {
        title[..title.len().min(4)].to_owned()
    }

    assert_eq!(finding(tools![headline]).await["call"], json!({"title": "aéé"}));
}

#[tokio::test]
async fn an_error_without_a_class_is_found_with_its_text() {
    /// Reads a number.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn read_number(
        /// Its digits.
        #[bounds(min_len = 1, max_len = 8, pattern = r"^\d+$")]
        digits: String,
    ) -> Result<u16, Failure> {
        Ok(digits.parse()?)
    }

    let finding = finding(tools![read_number]).await;
    let digits = finding["call"]["digits"].as_str().unwrap();
    assert!(digits.parse::<u16>().is_err() && digits[1..].parse::<u16>().is_ok(), "{digits}");
    assert_says(&finding["cause"], "number too large");
}

#[tokio::test]
async fn a_fault_deep_inside_a_variant_is_found() {
    #[derive(ToolInput)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Shape {
        /// A point.
        Point,
        /// A polygon.
        Polygon {
            /// The lengths of its sides.
            #[bounds(min_items = 0, max_items = 20, each(min = 1, max = 100))]
            sides: Vec<u32>,
        },
    }

    /// Gives the mean side of each shape.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn mean_sides(
        /// The shapes.
        #[bounds(min_items = 1, max_items = 10)]
        shapes: Vec<Shape>,
    ) -> u32 {
        let mean = |shape: &Shape| match shape {
            Shape::Point => 0,
            Shape::Polygon { sides } => sides.iter().sum::<u32>() / sides.len() as u32,
        };
        shapes.iter().map(mean).sum()
    }

    let call = json!({"shapes": [{"kind": "polygon", "sides": []}]});
    assert_eq!(finding(tools![mean_sides]).await["call"], call);
}

/// Only a random call has both of the values that it takes.
#[tokio::test]
async fn a_fault_of_two_arguments_together_is_found() {
    /// Searches.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn search(
        /// Whether to go backwards.
        backwards: bool,
        /// How far.
        #[bounds(min = 0, max = 1_000)]
        depth: u32,
    ) {
        assert!(!backwards || !(300..700).contains(&depth));
    }

    for seed in [0, 1, 2] {
        let report = verifier(tools![search]).random_calls(200).seed(seed).run().await;
        let finding = only_finding(&report, "execution", "internal_error");
        assert_eq!(finding["call"], json!({"backwards": true, "depth": 300}));
    }
    assert!(verifier(tools![search]).random_calls(0).run().await.is_ok());
}

#[tokio::test]
async fn a_fault_behind_an_id_is_found_around_an_example() {
    /// Gives a line of a page.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn line(
        /// The page.
        #[bounds(min_len = 1, max_len = 50)]
        page: String,
        /// The line's number.
        #[bounds(min = 1, max = 500, default = 1)]
        number: usize,
    ) -> Result<String, Failure> {
        if page != "welcome" {
            return Err(Failure::not_found("there is no such page", "List the pages."));
        }
        Ok(["Hello", "there"][number - 1].to_owned())
    }

    assert!(verifier(tools![line]).run().await.is_ok());
    let report = verifier(tools![line]).example("line", json!({"page": "welcome"})).run().await;
    let finding = only_finding(&report, "execution", "internal_error");
    assert_eq!(finding["call"], json!({"page": "welcome", "number": 3}));
}

#[tokio::test]
async fn an_offset_past_the_end_is_tried() {
    /// Lists the colours.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_items = 10, max_bytes = 512)
    )]
    async fn colours(window: Window) -> Page<&'static str> {
        Page::new(["red", "green", "blue"][window.offset() as usize..].to_vec()).total(3)
    }

    assert_eq!(finding(tools![colours]).await["call"], json!({"offset": 4}));
}

#[tokio::test]
async fn a_fault_is_found_in_a_task_in_an_item_and_midway_through_a_lazy_list() {
    /// Runs in the background.
    #[failure_first_tool(
        effect(read_only),
        timeout(async, max_run = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn task() {
        panic!("in a task");
    }

    /// Reads numbers.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 2_000)
    )]
    async fn items() -> Batch<u8> {
        Batch::run(["1", "x"], async |text| text.parse::<u8>()).await
    }

    /// Lists numbers.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_items = 10, max_bytes = 2_000)
    )]
    async fn lazy() -> Lazy<u8> {
        Lazy::try_new(["1", "x"].map(str::parse::<u8>))
    }

    assert_says(&finding(tools![task]).await["cause"], "in a task");
    assert_says(
        &finding(tools![items]).await["cause"],
        "a valid item gave EXEC_INTERNAL: invalid digit",
    );
    assert_says(&finding(tools![lazy]).await["cause"], "invalid digit");
}

#[tokio::test]
async fn a_seed_decides_the_calls() {
    #[derive(Default)]
    struct Seen(Mutex<BTreeSet<String>>);

    #[toolbox(timeout(cancel, after = "1h"), truncate(max_bytes = 512))]
    impl Seen {
        /// Notes a word.
        #[failure_first_tool(effect(read_only))]
        async fn see(
            &self,
            /// The word.
            #[bounds(min_len = 1, max_len = 20)]
            word: String,
        ) {
            self.0.lock().unwrap().insert(word);
        }
    }

    let words = async |seed| {
        let seen = Arc::new(Seen::default());
        assert!(verifier(Seen::tools(seen.clone())).seed(seed).run().await.is_complete());
        seen.0.lock().unwrap().clone()
    };
    assert_eq!(words(1).await, words(1).await);
    assert_ne!(words(1).await, words(2).await);
}

#[tokio::test]
async fn the_panic_that_poisons_a_lock_is_the_fault_and_not_those_that_follow() {
    struct Shelf(Mutex<Vec<u8>>);

    #[toolbox(timeout(cancel, after = "1h"), truncate(max_bytes = 512))]
    impl Shelf {
        /// Gives an item.
        #[failure_first_tool(effect(read_only))]
        async fn get(
            &self,
            /// Its index.
            #[bounds(min = 0, max = 10)]
            index: usize,
        ) -> u8 {
            self.0.lock().unwrap()[index]
        }

        /// Counts the items.
        #[failure_first_tool(effect(read_only))]
        async fn count(&self) -> usize {
            self.0.lock().unwrap().len()
        }
    }

    let report = verifier(Shelf::tools(Shelf(Mutex::new(vec![0; 10])))).run().await;
    let finding = only_finding(&report, "execution", "internal_error");
    assert_eq!(finding["call"], json!({"index": 10}));
    assert_says(&finding["cause"], "index out of bounds");
    assert_says(&report.to_json()["tools"][1]["execution"]["needs"], "has poisoned a lock");
}

#[tokio::test]
async fn a_bound_gets_the_whole_patience() {
    /// Gives a ratio.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn ratio(
        /// Whether to ask the upstream.
        is_fresh: bool,
    ) {
        if is_fresh {
            tokio::time::sleep(Duration::from_millis(400)).await;
            panic!("after the upstream");
        }
    }

    let report = verifier(tools![ratio]).patience(Duration::from_secs(30)).run().await;
    assert_eq!(
        only_finding(&report, "execution", "internal_error")["call"],
        json!({"is_fresh": true})
    );
}

#[tokio::test]
async fn a_tool_whose_upstream_refuses_most_calls_is_untested() {
    /// Asks an upstream that takes one call.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn ask(
        /// The question's number.
        #[bounds(min = 0, max = 100)]
        _number: u8,
    ) -> Result<(), Failure> {
        static IS_SPENT: AtomicBool = AtomicBool::new(false);
        if IS_SPENT.swap(true, SeqCst) {
            Err(Failure::from_status(429, "too many", "Wait."))
        } else {
            Ok(())
        }
    }

    let report = verifier(tools![ask]).run().await;
    assert_eq!(report.verdict("ask", Class::Execution), Some(Verdict::Untested), "{report}");
}
