//! A page that ends at the limit is complete only if something shows that the source ends there too.

use std::ops::Range;

use failure_first::prelude::*;
use serde_json::{Value, json};

use super::pages;
use crate::session::Session;
use crate::tool;

#[derive(ToolInput)]
struct Len(#[bounds(min = 0, max = 5_000)] u64);

fn rest(len: &Len, window: &Window) -> Range<u64> {
    window.offset()..len.0
}

tool!(truncate(max_items = 7, max_bytes = 512) async fn page(/** The length. */ len: Len, window: Window) -> Page<u64> {
    Page::new(rest(&len, &window).take(window.limit()))
});

tool!(truncate(max_items = 7, max_bytes = 512) async fn vector(/** The length. */ len: Len, window: Window) -> Vec<u64> {
    rest(&len, &window).take(7).collect()
});

tool!(truncate(max_items = 7, max_bytes = 512) async fn lazy(/** The length. */ len: Len, window: Window) -> Lazy<u64> {
    Lazy::new(rest(&len, &window).take(window.limit()))
});

tool!(truncate(max_items = 7, max_bytes = 512) async fn drops_one(/** The length. */ len: Len, window: Window) -> Vec<u64> {
    let mut items: Vec<_> = rest(&len, &window).take(window.fetch()).collect();
    items.truncate(window.limit());
    items
});

tool!(truncate(max_items = 7, max_bytes = 512) async fn fetches(/** The length. */ len: Len, window: Window) -> Page<u64> {
    Page::new(rest(&len, &window).take(window.fetch()))
});

tool!(truncate(max_items = 7, max_bytes = 512) async fn counts(/** The length. */ len: Len, window: Window) -> Page<u64> {
    Page::new(rest(&len, &window).take(window.limit())).total(len.0)
});

tool!(truncate(max_items = 7, max_bytes = 512, paging = cursor) async fn by_cursor(/** The length. */ len: Len, window: Window) -> Page<u64> {
    let start = window.cursor().map_or(0, |token| token.parse().unwrap());
    let end = len.0.min(start + window.limit() as u64);
    Page::new(start..end).next(if end < len.0 { end.to_string() } else { String::new() })
});

/// The size of each page, having checked that they give each item once, and only the last is complete.
async fn sizes_of_pages(session: &Session, tool: &str, len: u64) -> Vec<usize> {
    let pages = pages(session, tool, json!({"len": len}), None).await;
    assert_eq!(pages.last().unwrap()["complete"], true, "{tool}");
    let lists: Vec<_> =
        pages.iter().map(|page| page["items"].as_array().unwrap().clone()).collect();
    assert_eq!(lists.concat(), (0..len).map(Value::from).collect::<Vec<_>>(), "{tool}");
    lists.iter().map(Vec::len).collect()
}

#[tokio::test]
async fn a_full_page_without_a_total_says_that_there_may_be_more() {
    let session = Session::of(tools![page, vector, lazy, drops_one]).await;
    for tool in ["page", "vector", "lazy", "drops_one"] {
        assert_eq!(
            session.ok(tool, json!({"len": 20})).await["notice"],
            "TRUNCATED: the page is full, so there may be more items. \
             Retry with offset=7 to get any that follow."
        );
        assert_eq!(sizes_of_pages(&session, tool, 20).await, [7, 7, 6], "{tool}");
        assert_eq!(sizes_of_pages(&session, tool, 14).await, [7, 7, 0], "{tool}");
    }
}

#[tokio::test]
async fn a_full_last_page_is_complete_if_the_author_has_shown_that_it_is_the_last() {
    let session = Session::of(tools![fetches, counts, by_cursor]).await;
    for tool in ["fetches", "counts", "by_cursor"] {
        assert_eq!(sizes_of_pages(&session, tool, 14).await, [7, 7], "{tool}");
    }
}

tool!(truncate(max_items = 7, max_bytes = 512, paging = none) async fn unpaged(window: Window) -> Vec<u64> {
    (0..5).take(window.limit()).collect()
});

/// Takes jobs off a queue.
#[failure_first_tool(
    effect(destructive),
    timeout(cancel, after = "30s"),
    truncate(max_items = 7, max_bytes = 512)
)]
async fn takes(window: Window) -> Vec<u64> {
    (0..20).take(window.limit()).collect()
}

#[tokio::test]
async fn a_tool_that_does_not_page_gives_the_way_on_that_it_has() {
    let session = Session::of(tools![unpaged, takes]).await;
    for (tool, way_on) in [
        ("unpaged", "Retry with a larger limit to get any that follow."),
        ("takes", "The work is done, so do not repeat it to see the rest."),
    ] {
        let page = session.ok(tool, json!({"limit": 3})).await;
        let notice = format!("TRUNCATED: the page is full, so there may be more items. {way_on}");
        assert_eq!(page["notice"], notice);
        assert_eq!(page["complete"], false);
        assert_eq!(page.get("next_offset"), None);
    }
    assert_eq!(session.ok("unpaged", json!({"limit": 6})).await["complete"], true);
}

tool!(truncate(max_bytes = 512) async fn letters(/** The length. */ len: Len, window: Window) -> String {
    rest(&len, &window).take(window.limit()).map(letter).collect()
});

fn letter(place: u64) -> char {
    char::from(b'a' + (place % 26) as u8)
}

#[tokio::test]
async fn a_text_that_fills_its_window_goes_on_to_its_end() {
    let session = Session::of(tools![letters]).await;
    for len in [511, 512, 513, 2_000] {
        let pages = pages(&session, "letters", json!({"len": len}), None).await;
        let text: String = pages.iter().map(|page| page["text"].as_str().unwrap()).collect();
        assert_eq!(text, (0..len).map(letter).collect::<String>());
        assert_eq!(pages.last().unwrap()["complete"], true);
    }
}
