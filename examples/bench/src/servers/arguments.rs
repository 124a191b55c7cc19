//! A flat and a nested set of arguments, with the same rules for failure-first and for garde.

use std::hint::black_box;

use failure_first::prelude::*;
use garde::Validate;
use serde::Deserialize;

#[derive(Deserialize, ToolInput)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    /// Best match first.
    Relevance,
    /// Latest first.
    Newest,
}

/// Searches.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "10s"), truncate(max_bytes = 512))]
async fn flat(
    /// What to look for.
    #[bounds(min_len = 1, max_len = 2_000)]
    query: String,
    /// Where to look.
    #[bounds(min_len = 1, max_len = 500)]
    folder: String,
    /// How many lines to show around a match.
    #[bounds(min = 1, max = 100)]
    lines: u32,
    /// Whether letter case matters.
    exact: bool,
    /// The order of the matches.
    sort: Sort,
) {
    black_box(Flat { query, folder, lines, exact, sort });
}

#[derive(Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "fields without a rule are decoded, and never read")]
pub struct Flat {
    #[garde(length(chars, min = 1, max = 2_000))]
    query: String,
    #[garde(length(chars, min = 1, max = 500))]
    folder: String,
    #[garde(range(min = 1, max = 100))]
    lines: u32,
    #[garde(skip)]
    exact: bool,
    #[garde(skip)]
    sort: Sort,
}

/// Takes an order.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "10s"), truncate(max_bytes = 512))]
async fn nested(
    /// Who orders.
    customer: Customer,
    /// What they order.
    #[bounds(min_items = 1, max_items = 200)]
    lines: Vec<Line>,
) {
    black_box(Nested { customer, lines });
}

#[derive(Deserialize, Validate)]
#[serde(deny_unknown_fields)]
pub struct Nested {
    #[garde(dive)]
    customer: Customer,
    #[garde(length(min = 1, max = 200), dive)]
    lines: Vec<Line>,
}

#[derive(Deserialize, ToolInput, Validate)]
#[serde(deny_unknown_fields)]
pub struct Customer {
    /// The name on the parcel.
    #[bounds(min_len = 1, max_len = 100)]
    #[garde(length(chars, min = 1, max = 100))]
    name: String,
    /// The country's code.
    #[bounds(min_len = 2, max_len = 2)]
    #[garde(length(chars, min = 2, max = 2))]
    country: String,
}

#[derive(Deserialize, ToolInput, Validate)]
#[serde(deny_unknown_fields)]
pub struct Line {
    /// The article's number.
    #[bounds(min_len = 1, max_len = 40)]
    #[garde(length(chars, min = 1, max = 40))]
    article: String,
    /// How many.
    #[bounds(min = 1, max = 1_000)]
    #[garde(range(min = 1, max = 1_000))]
    quantity: u32,
    /// Notes for the packer.
    #[bounds(min_items = 0, max_items = 5, each(min_len = 1, max_len = 20))]
    #[garde(length(max = 5), inner(length(chars, min = 1, max = 20)))]
    notes: Vec<String>,
}

pub fn tools() -> ToolSet {
    tools![flat, nested]
}
