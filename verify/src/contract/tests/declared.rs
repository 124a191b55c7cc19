//! Changes to tools that are declared with the macro.
#![expect(dead_code, reason = "only the declarations matter")]

use std::collections::{BTreeMap, HashSet};

use failure_first::ToolSet;
use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::changes;
use crate::contract::Snapshot;
use crate::contract::assert::snapshot_of;

/// The snapshot of a tool with these keys and this signature, after any types that it needs.
macro_rules! tool {
    ($({$($item:item)*})? [$($key:tt)*] ($($parameter:tt)*) $(-> $output:ty)?) => {{
        $($($item)*)?
        /// Does it.
        #[failure_first_tool($($key)*)]
        #[allow(unused_variables)]
        async fn tool($($parameter)*) $(-> $output)? {
            unreachable!()
        }
        snapshot(tools![tool]).await
    }};
    ($({$($item:item)*})? ($($parameter:tt)*) $(-> $output:ty)?) => {
        tool!(
            $({$($item)*})?
            [effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512)]
            ($($parameter)*) $(-> $output)?
        )
    };
}

/// The snapshot of a tool with the one parameter `x`.
macro_rules! bounded {
    ($type:ty, $($bound:tt)*) => {
        tool!((#[doc = "It (or so)."] #[bounds($($bound)*)] x: $type))
    };
}

async fn snapshot(tools: ToolSet) -> Snapshot {
    snapshot_of(&Server::new("test", "1").with_tools(tools)).await.unwrap()
}

/// Asserts that `tight` is one breaking change from `loose`, and that the way back breaks nothing.
#[track_caller]
fn assert_tightens(loose: &Snapshot, tight: &Snapshot, expected: &str) {
    assert_eq!(changes(loose, tight), [format!("breaking {expected}")]);
    let back = changes(tight, loose);
    assert!(back.len() == 1 && back[0].starts_with("behaviour"), "{back:?}");
}

#[tokio::test]
async fn a_length_is_classed_whether_it_is_a_keyword_or_only_in_words() {
    let long = bounded!(String, min_len = 0, max_len = 5_000);
    let shorter = bounded!(String, min_len = 0, max_len = 3_000);
    let short = bounded!(String, min_len = 0, max_len = 1_000);
    let not_empty = bounded!(String, min_len = 1, max_len = 1_000);
    assert_tightens(&long, &shorter, "input.x: maxLength changed from 5000 to 3000");
    assert_tightens(&long, &short, "input.x: maxLength changed from 5000 to 1000");
    assert_tightens(&short, &not_empty, "input.x: minLength added (1)");
}

#[tokio::test]
async fn numbers_are_compared_exactly() {
    assert_tightens(
        &bounded!(u64, min = 0, max = u64::MAX),
        &bounded!(u64, min = 0, max = u64::MAX - 1),
        "input.x: maximum changed from 18446744073709551615 to 18446744073709551614",
    );
    assert_tightens(
        &bounded!(f64, min = -0.5, max = 1e300),
        &bounded!(f64, min = -0.25, max = 1e300),
        "input.x: minimum changed from -0.5 to -0.25",
    );
}

#[tokio::test]
async fn the_size_of_free_json_is_a_bound() {
    assert_tightens(
        &bounded!(Value, max_bytes = 900),
        &bounded!(Value, max_bytes = 800),
        "input.x: maxBytes changed from 900 to 800",
    );
}

#[tokio::test]
async fn a_pattern_is_one_change_however_the_schema_spells_it() {
    let none = bounded!(String, min_len = 1, max_len = 9);
    let in_words = bounded!(String, min_len = 1, max_len = 9, pattern = "(?i)a (1 to 2); b, (c)");
    let spaces = bounded!(String, min_len = 1, max_len = 9, pattern = r"^\s(?<a>a)$");
    let digits = bounded!(String, min_len = 1, max_len = 9, pattern = r"^\d(?<a>a)$");
    assert_tightens(&none, &in_words, r#"input.x: pattern added ("(?i)a (1 to 2); b, (c)")"#);
    let changed = changes(&spaces, &digits);
    assert!(changed.len() == 1 && changed[0].starts_with("breaking input.x: pattern changed"));
}

#[tokio::test]
async fn the_items_keys_and_values_of_collections_have_bounds_of_their_own() {
    macro_rules! maps {
        ($entries:literal, $key:literal, $length:literal) => {
            bounded!(
                Vec<BTreeMap<u32, Option<String>>>,
                min_items = 0,
                max_items = 3,
                each(
                    min_items = 0,
                    max_items = $entries,
                    keys(min = 1, max = $key),
                    each(min_len = 0, max_len = $length),
                ),
            )
        };
    }
    let old = maps!(9_000, 50, 7_000);
    assert_tightens(
        &old,
        &maps!(8_000, 50, 7_000),
        "input.x[]: maxProperties changed from 9000 to 8000",
    );
    assert_tightens(
        &old,
        &maps!(9_000, 40, 7_000),
        "input.x[]{key}: maximum changed from 50 to 40",
    );
    assert_tightens(
        &old,
        &maps!(9_000, 50, 6_000),
        "input.x[]{value}: maxLength changed from 7000 to 6000",
    );
    assert_tightens(
        &bounded!(Vec<bool>, min_items = 0, max_items = 2),
        &bounded!(HashSet<bool>, min_items = 0, max_items = 2),
        "input.x: uniqueItems added (true)",
    );
}

#[tokio::test]
async fn a_flattened_map_bounds_the_object_that_it_is_in() {
    macro_rules! flattened {
        ($length:literal) => {
            tool!((
                /// The rest.
                #[serde(flatten)]
                #[bounds(min_items = 0, max_items = 5, keys(min_len = 1, max_len = $length))]
                rest: BTreeMap<String, bool>
            ))
        };
    }
    assert_tightens(
        &flattened!(20),
        &flattened!(10),
        "input{key}: maxLength changed from 20 to 10",
    );
}

#[tokio::test]
async fn parameters_come_go_and_become_required() {
    let none = tool!(());
    let optional = tool!((#[doc = "It."] x: Option<bool>));
    let required = tool!((#[doc = "It."] x: bool));
    let nullable = tool!((#[doc = "It."] x: Option<Option<bool>>));
    assert_tightens(&optional, &none, "input.x: removed");
    assert_tightens(&optional, &required, "input.x: now required");
    assert_tightens(
        &nullable,
        &optional,
        r#"input.x: type changed from ["boolean", "null"] to "boolean""#,
    );
    assert_eq!(changes(&none, &required), ["breaking input.x: added, and required"]);
}

#[tokio::test]
async fn another_type_is_one_change() {
    let integer = bounded!(u8, min = 0, max = 9);
    let text = bounded!(String, min_len = 1, max_len = 9);
    let float = bounded!(f64, min = 0, max = 9);
    assert_eq!(
        changes(&integer, &text),
        [r#"breaking input.x: type changed from "integer" to "string""#]
    );
    assert_tightens(&float, &integer, r#"input.x: type changed from "number" to "integer""#);
}

#[tokio::test]
async fn a_default_is_behaviour_and_an_example_is_wording() {
    let old = bounded!(String, min_len = 1, max_len = 30, default = "a; e.g. (1)", example = "b");
    let new = bounded!(String, min_len = 1, max_len = 30, default = "c", example = "b; default 2");
    assert_eq!(
        changes(&old, &new),
        [
            r#"behaviour input.x: default changed from "a; e.g. (1)" to "c""#,
            "wording input.x: example changed, from 1 to 12 bytes (+11)",
        ]
    );
}

#[tokio::test]
async fn the_order_in_which_a_set_gives_its_default_is_no_change() {
    fn digits() -> HashSet<u8> {
        (0..10).collect()
    }
    let listed = async || {
        tool!((
            /// Them.
            #[serde(default = "digits")]
            #[bounds(min_items = 0, max_items = 10, each(min = 0, max = 9))]
            x: HashSet<u8>
        ))
    };
    let text = listed().await.to_text();
    assert!(text.contains("x.default = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"), "{text}");
    assert_eq!(text, listed().await.to_text());
}

#[tokio::test]
async fn a_description_is_wording_with_its_change_in_size() {
    let old = tool!((#[doc = "A day."] #[bounds(min = 1, max = 7)] x: u8));
    let new = tool!((#[doc = "Ein Tag (1 to 5)\nfür"] #[bounds(min = 1, max = 7)] x: u8));
    assert_eq!(
        changes(&old, &new),
        ["wording input.x: description changed, from 6 to 21 bytes (+15)"]
    );
}

/// A tool that takes an enum with these variants, nested as `x` or flattened.
macro_rules! with_enum {
    ($(#[$use:meta])* [$($serde:tt)*] $($variant:tt)*) => {
        tool!(
            {
                #[derive(ToolInput)]
                #[serde($($serde)*)]
                #[tool_input(text(min_len = 1, max_len = 3_000))]
                enum Shape { $($variant)* }
            }
            (#[doc = "It."] $(#[$use])* x: Shape)
        )
    };
}

#[tokio::test]
async fn a_value_of_an_enum_is_removed() {
    assert_tightens(
        &with_enum!([rename_all = "lowercase"] Low, Middle, High),
        &with_enum!([rename_all = "lowercase"] Low, High),
        r#"input.x: enum lost ["middle"]"#,
    );
}

#[tokio::test]
async fn variants_are_told_apart_by_their_tags_and_not_by_their_positions() {
    let one = with_enum!([tag = "kind"] B { #[doc = "N."] name: String });
    let two = with_enum!([tag = "kind"] A { #[doc = "N."] name: String }, B { #[doc = "N."] name: String });
    let other = with_enum!([tag = "kind"] C { #[doc = "N."] name: String }, B { #[doc = "N."] name: String });
    assert_tightens(&two, &one, "input.x<kind=A>: removed");
    assert_eq!(
        changes(&two, &other),
        ["breaking input.x<kind=A>: removed", "behaviour input.x<kind=C>: added"]
    );
}

#[tokio::test]
async fn untagged_variants_are_followed_through_their_changes() {
    let old = with_enum!([untagged] Name(String), Pair { #[doc = "A."] a: bool });
    let swapped = with_enum!([untagged] Pair { #[doc = "A."] a: bool }, Name(String));
    let shorter = with_enum!([untagged] Name(#[bounds(max_len = 2_500)] String), Pair { #[doc = "A."] a: bool });
    let grown =
        with_enum!([untagged] Name(String), Pair { #[doc = "A."] a: bool, #[doc = "B."] b: bool });
    assert_tightens(&old, &shorter, "input.x<string>: maxLength changed from 3000 to 2500");
    assert_eq!(changes(&old, &grown), ["breaking input.x<a>.b: added, and required"]);
    assert_eq!(
        changes(&old, &swapped),
        [r#"behaviour input.x: variants changed from ["string", "a"] to ["a", "string"]"#]
    );
}

#[tokio::test]
async fn what_goes_together_in_a_flattened_enum_is_read_from_the_words() {
    let old = with_enum!(#[serde(flatten)] [tag = "kind"] A { #[doc = "N."] n: Option<bool> }, B);
    let required = with_enum!(#[serde(flatten)] [tag = "kind"] A { #[doc = "N."] n: bool }, B);
    let moved = with_enum!(#[serde(flatten)] [tag = "kind"] A, B { #[doc = "N."] n: Option<bool> });
    let single = with_enum!(#[serde(flatten)] [tag = "kind"] A { #[doc = "N."] n: Option<bool> });
    assert_tightens(&old, &required, "input<kind=A>.n: now required");
    assert_eq!(
        changes(&old, &moved),
        [
            r#"breaking input<kind=A>: members lost ["n"]"#,
            r#"behaviour input<kind=B>: members gained ["n"]"#
        ]
    );
    let grown = changes(&single, &old);
    assert!(!grown.is_empty() && grown.iter().all(|it| it.starts_with("behaviour")), "{grown:?}");
}

#[tokio::test]
async fn an_optional_group_of_parameters_breaks_nobody() {
    #[derive(ToolInput)]
    struct Pair {
        /// A.
        a: bool,
        /// B.
        b: bool,
    }
    let group = tool!((#[serde(flatten)] pair: Option<Pair>));
    let added = changes(&tool!(()), &group);
    assert!(!added.is_empty() && added.iter().all(|it| it.starts_with("behaviour")), "{added:?}");

    let apart = tool!((#[doc = "A."] a: Option<bool>, #[doc = "B."] b: Option<bool>));
    assert!(changes(&apart, &group)[0].starts_with("breaking"));
}

#[tokio::test]
async fn a_type_that_holds_itself_is_compared_once() {
    macro_rules! tree {
        ($length:literal) => {
            tool!(
                {
                    #[derive(ToolInput)]
                    struct Tree {
                        /// Its name.
                        #[bounds(min_len = 1, max_len = $length)]
                        name: String,
                        /// What is under it.
                        #[bounds(min_items = 0, max_items = 3)]
                        children: Vec<Tree>,
                    }
                }
                (#[doc = "It."] x: Tree)
            )
        };
    }
    assert_tightens(&tree!(4_000), &tree!(40), "input.x.name: maxLength changed from 4000 to 40");
}

#[tokio::test]
async fn an_output_breaks_a_caller_by_promising_less() {
    macro_rules! returning {
        ($($field:tt)*) => {
            tool!({ #[derive(Serialize, JsonSchema)] struct Row { id: u8, $($field)* } } () -> Json<Row>)
        };
    }
    let named = returning!(name: String);
    assert_tightens(&named, &returning!(), "output.value.name: removed");
    assert_tightens(
        &named,
        &returning!(#[serde(skip_serializing_if = "String::is_empty")] name: String),
        "output.value.name: no longer always there",
    );
    assert_tightens(
        &named,
        &returning!(name: Option<String>),
        r#"output.value.name: type changed from "string" to ["null", "string"]"#,
    );
}

#[tokio::test]
async fn becoming_strict_or_plain_is_breaking() {
    let old = tool!(() -> String);
    let strict = tool!([effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512), strict] () -> String);
    let plain = tool!([effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512), plain] () -> String);
    assert_tightens(&old, &strict, "tool: strict changed from false to true");
    assert_eq!(
        changes(&old, &plain)[..2],
        ["breaking tool: plain added (true)", "breaking tool: output schema removed"]
    );
}

#[tokio::test]
async fn each_limit_of_a_tool_is_one_change_of_behaviour() {
    let old =
        tool!([effect(additive), timeout(cancel, after = "2s"), truncate(max_bytes = 60_000)]());
    let new = tool!([
        effect(destructive, closed_world),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 70_000),
        max_running = 1,
        rate(calls = 5, per = "1s", by = caller),
        breaker(failures = 3, cooldown = "1s"),
    ]());
    assert_eq!(
        changes(&old, &new),
        [
            "behaviour tool: annotations.openWorldHint changed from true to false",
            "behaviour tool: breaker added ({ cooldown_ms = 1000, failures = 3, hide = false })",
            r#"behaviour tool: effect changed from "additive" to "destructive""#,
            "behaviour tool: max_running added (1)",
            r#"behaviour tool: rate added ({ by = "caller", calls = 5, per_ms = 1000 })"#,
            "behaviour tool: timeout.after_ms changed from 2000 to 60000",
            "behaviour tool: truncate.max_bytes changed from 60000 to 70000",
        ]
    );
}

#[tokio::test]
async fn a_smaller_page_is_reported_as_the_bound_that_it_tightens() {
    macro_rules! paged {
        ($items:literal) => {
            tool!(
                [
                    effect(read_only),
                    timeout(cancel, after = "2s"),
                    truncate(max_bytes = 512, max_items = $items, default_items = 5),
                ]
                () -> Vec<u8>
            )
        };
    }
    assert_tightens(&paged!(50), &paged!(20), "input.limit: maximum changed from 50 to 20");
}

/// This fails when the library rewords a sentence, until `sentences.rs` follows.
#[tokio::test]
async fn none_of_the_librarys_sentences_stays_in_a_description() {
    macro_rules! cut {
        ($output:ty, [$($truncate:tt)*] $($key:tt)*) => {
            tool!(
                [effect(read_only), timeout(cancel, after = "1500ms"), truncate(max_bytes = 900, $($truncate)*), $($key)*]
                () -> $output
            )
        };
    }
    let snapshots = [
        cut!(Vec<u8>, [max_items = 1]),
        cut!(Vec<u8>, [max_items = 2, paging = none, store = 9_000]),
        cut!(String, [keep = tail] rate(calls = 1, per = "1h")),
        cut!(String, [keep = ends] plain, max_running = 2),
        cut!(String, [paging = none]),
        cut!(String, [] plain),
        cut!(Batch<u8>, []),
        cut!(Json<u8>, [store = 9_000]),
        cut!(Media, [store = 9_000] plain),
        tool!([effect(read_only), timeout(async, max_run = "1h"), truncate(max_bytes = 900)] ()),
        tool!([
            effect(read_only),
            timeout(continue, after = "1s", max_run = "1m"),
            truncate(max_bytes = 900)
        ]()),
        tool!(
            [effect(read_only), timeout(cancel, after = "1s"), truncate(max_bytes = 900, max_items = 5, paging = cursor)]
            (window: Window) -> Page<u8>
        ),
    ];
    for snapshot in snapshots {
        assert_eq!(snapshot.tools["tool"].facts["description"], "Does it.");
    }
}
