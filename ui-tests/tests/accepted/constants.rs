use std::path::PathBuf;
use std::time::Duration;

use failure_first::prelude::*;
use serde_json::json;

use super::{answer, out_of_range};

const FEW: u8 = 3;
const TENTH: f32 = 0.1;
const LANGUAGE: &str = "en";
const TAGS: &[&str] = &["a"];
const YES: bool = true;

const fn twice(number: usize) -> usize {
    2 * number
}

#[derive(Debug, Default, ToolInput)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Fast,
    VerySlow,
}

#[tokio::test]
async fn bounds_can_be_constant_expressions_of_any_number_type() {
    /// Adds.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn add(
        /// A value.
        #[bounds(min = -5_000_000_000, max = FEW)]
        wide: i64,
        /// A value.
        #[bounds(min = -TENTH, max = TENTH)]
        share: f32,
        /// A value.
        #[bounds(min_len = LANGUAGE.len(), max_len = twice(FEW as usize) - 1)]
        text: &str,
        /// A value.
        #[bounds(min = 1 << 40, max = u64::MAX)]
        huge: u64,
    ) -> String {
        format!("{wide} {share} {text} {huge}")
    }
    let edge = json!({"wide": -5_000_000_000_i64, "share": 0.1, "text": "abcde", "huge": u64::MAX});
    assert_eq!(answer(tools![add], edge).await, format!("-5000000000 0.1 abcde {}", u64::MAX));
    let beyond = json!({"wide": 4, "share": 0.11, "text": "abcdef", "huge": 1});
    assert_eq!(out_of_range(tools![add], beyond).await, ["wide", "share", "text", "huge"]);
}

#[tokio::test]
async fn defaults_can_be_literals() {
    /// Shows its arguments.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn show(
        /// A value.
        #[bounds(default = true)]
        flag: bool,
        /// A value.
        #[bounds(min = -9, max = 9, default = -1, example = 5)]
        number: i8,
        /// A value.
        #[bounds(min = 0, max = 1, default = 0.5)]
        ratio: f64,
        /// A value.
        #[bounds(min_len = 1, max_len = 9, default = ".")]
        path: PathBuf,
        /// A value.
        #[bounds(default = "very_slow")]
        mode: Mode,
        /// A value.
        #[bounds(min_items = 0, max_items = 2, each(min = 0, max = 9), default = vec![1, FEW])]
        sizes: Vec<u8>,
        /// A value.
        #[bounds(max_bytes = 6, default = 'x')]
        mark: char,
    ) -> String {
        format!("{flag} {number} {ratio} {path:?} {mode:?} {sizes:?} {mark}")
    }
    assert_eq!(answer(tools![show], json!({})).await, r#"true -1 0.5 "." VerySlow [1, 3] x"#);
}

#[tokio::test]
async fn defaults_can_be_constants() {
    /// Shows its arguments.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn show(
        /// A value.
        #[bounds(default = YES)]
        flag: bool,
        /// A value.
        #[bounds(min = 0, max = 9, default = FEW + 1)]
        number: u32,
        /// A value.
        #[bounds(min = 0, max = 1, default = TENTH)]
        ratio: f32,
        /// A value.
        #[bounds(min_len = 2, max_len = 2, default = LANGUAGE)]
        language: &str,
        /// A value.
        #[bounds(default = Mode::VerySlow)]
        mode: Mode,
        /// A value.
        #[bounds(min_items = 0, max_items = 2, each(min_len = 1, max_len = 1), default = TAGS)]
        tags: &[String],
        /// A value.
        #[bounds(default = None)]
        nothing: Option<bool>,
    ) -> String {
        format!("{flag} {number} {ratio} {language} {mode:?} {tags:?} {nothing:?}")
    }
    assert_eq!(answer(tools![show], json!({})).await, r#"true 4 0.1 en VerySlow ["a"] None"#);
}

#[tokio::test]
async fn defaults_can_be_computed() {
    /// Shows its arguments.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn show(
        /// A value.
        #[bounds(min = 0, max = 9, default = twice(2))]
        number: usize,
        /// A value.
        #[bounds(min_len = 0, max_len = 9, default = "a".repeat(2))]
        text: &str,
        /// A value.
        #[bounds(min = 0, max = 9, default = Some(1))]
        some: Option<u8>,
        /// A value.
        #[bounds(default = Mode::default())]
        mode: Mode,
        /// A value.
        #[bounds(min_items = 0, max_items = 2, default = Vec::new())]
        modes: Vec<Mode>,
        /// A value.
        #[bounds(max_bytes = 50, default = Duration::from_secs(2))]
        wait: Duration,
        /// A value.
        #[bounds(max_bytes = 50, default = json!({"a": 1}))]
        extra: serde_json::Value,
    ) -> String {
        format!("{number} {text} {some:?} {mode:?} {modes:?} {wait:?} {extra}")
    }
    assert_eq!(answer(tools![show], json!({})).await, r#"4 aa Some(1) Fast [] 2s {"a":1}"#);
}

#[test]
fn a_computed_default_outside_its_bounds_stops_the_server_from_starting() {
    /// Gives back a number.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn echo(
        /// A value.
        #[bounds(min = 0, max = 9, default = twice(5))]
        number: usize,
    ) -> usize {
        number
    }
    let error = Server::new("echo", "0").with_tools(tools![echo]).check().unwrap_err();
    assert!(error.to_string().contains("would refuse its own default"), "{error}");
}
