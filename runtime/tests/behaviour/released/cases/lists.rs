//! `Vec`, `Page` and `Lazy`.

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{filler, server};
use crate::released::client::Client;
use crate::released::recording::Recording;

#[derive(Serialize, JsonSchema)]
struct Note {
    /// Its place in the list.
    id: usize,
    body: Text,
}

pub struct Lists;

#[toolbox]
impl Lists {
    /// Gives a string of each size.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 5, default_items = 3, max_bytes = 512)
    )]
    async fn strings(
        /// The sizes.
        #[bounds(min_items = 0, max_items = 20, each(min = 0, max = 2_000))]
        sizes: Vec<usize>,
    ) -> Vec<String> {
        sizes.into_iter().map(filler).collect()
    }

    /// Gives a note of each size.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 5, max_bytes = 900)
    )]
    async fn notes(
        /// The sizes.
        #[bounds(min_items = 0, max_items = 20, each(min = 0, max = 2_000))]
        sizes: Vec<usize>,
    ) -> Vec<Note> {
        let note = |(id, size)| Note { id, body: filler(size).into() };
        sizes.into_iter().enumerate().map(note).collect()
    }

    /// Gives five numbers, and cannot page.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_items = 2, max_bytes = 512, paging = none))]
    async fn unpaged() -> Vec<u8> {
        vec![1, 2, 3, 4, 5]
    }

    /// Creates five numbers.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_items = 2, max_bytes = 512)
    )]
    async fn created() -> Vec<u8> {
        vec![1, 2, 3, 4, 5]
    }

    /// Gives a page of three rows.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 5, max_bytes = 512)
    )]
    async fn rows(
        /// The total to declare.
        #[bounds(min = 0, max = 100)]
        total: Option<u64>,
        /// The size of the metadata.
        #[bounds(min = 0, max = 2_000)]
        meta: Option<usize>,
        /// Why the source was cut.
        #[bounds(min_len = 1, max_len = 500)]
        cut: Option<String>,
        /// The advice.
        #[bounds(min_len = 1, max_len = 500)]
        hint: Option<String>,
    ) -> Page<[u8; 2], Option<String>> {
        let mut page = Page::new([[1, 2], [3, 4], [5, 6]]).meta(meta.map(filler));
        if let Some(total) = total {
            page = page.total(total);
        }
        if let Some(cut) = cut {
            page = page.cut(cut);
        }
        if let Some(hint) = hint {
            page = page.hint(hint);
        }
        page
    }

    /// Pages through seven numbers at the source.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 4, max_bytes = 512)
    )]
    async fn windowed(window: Window) -> Page<u64> {
        Page::new((window.offset()..7).take(window.fetch()))
    }

    /// Pages through six numbers of an upstream that gives four at a time.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_items = 3, max_bytes = 512, paging = cursor))]
    async fn upstream(
        /// Whether each item has a token.
        tokens: bool,
        window: Window,
    ) -> Page<u8> {
        let start = window.cursor().map_or(0, |token| token.parse().unwrap());
        let end = (start + 4).min(6);
        let mut page = Page::new(start..end);
        if end < 6 {
            page = page.next(end.to_string());
        }
        if tokens {
            page = page.tokens((start..end).map(|number| number.to_string()));
        }
        page
    }

    /// Finds numbers one by one.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 4, max_bytes = 512)
    )]
    async fn found(
        /// How many there are.
        #[bounds(min = 0, max = 100)]
        count: u8,
        /// What the source says of itself.
        source: Source,
    ) -> Lazy<u8> {
        let uncounted = (0..count).filter(|_| true);
        match source {
            Source::Counted => Lazy::new(0..count),
            Source::Uncounted => Lazy::stream(futures::stream::iter(uncounted)),
            Source::Declared => Lazy::new(uncounted).total(count.into()).hint("Odd ones matter."),
            Source::Cut => Lazy::new(uncounted).cut("the index is partial"),
            Source::Failing => failing_after(count),
        }
    }

    /// Takes two numbers off a queue, which then fails.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "2s"),
        truncate(max_items = 4, max_bytes = 512)
    )]
    async fn drained() -> Lazy<u8> {
        failing_after(2)
    }
}

#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Source {
    /// It has an exact size hint.
    Counted,
    /// It says nothing.
    Uncounted,
    /// It has a total and a hint.
    Declared,
    /// It left something out.
    Cut,
    /// It fails after its items.
    Failing,
}

fn failing_after(count: u8) -> Lazy<u8> {
    let failure = Failure::unavailable("the index went away", "Retry later.");
    Lazy::try_new((0..count).map(Ok).chain([Err(failure)]))
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Lists::tools(Lists))).await;
    vectors(recording, &mut client).await;
    pages(recording, &mut client).await;
    cursors(recording, &mut client).await;
    lazy_lists(recording, &mut client).await;
}

async fn vectors(recording: &Recording, client: &mut Client<'_>) {
    recording.case("an empty list");
    client.call("strings", json!({"sizes": []})).await;
    recording.case("a whole list");
    client.call("strings", json!({"sizes": [1, 2], "limit": 5, "offset": 0})).await;
    recording.case("a list cut by the default limit, and its last page");
    client.call("strings", json!({"sizes": [1, 2, 3, 4]})).await;
    client.call("strings", json!({"sizes": [1, 2, 3, 4], "offset": 3})).await;
    recording.case("an offset past the end");
    client.call("strings", json!({"sizes": [1, 2], "offset": 9})).await;
    recording.case("a limit out of range");
    client.call("strings", json!({"sizes": [1], "limit": 6, "offset": -1})).await;
    recording.case("a list at the edges of its budget");
    client.call_at_edges("strings", 1..=600, |size| json!({"sizes": [20, size, 20]})).await;
    recording.case("a first item at the edges of the budget");
    client.call_at_edges("strings", 1..=600, |size| json!({"sizes": [size, 20]})).await;
    recording.case("only items that are too large");
    client.call("strings", json!({"sizes": [600, 600]})).await;
    recording.case("a cut list with a repair and a default");
    client.call("strings", json!({"sizes": "[150, 150, 150]"})).await;
    recording.case("items whose texts shrink");
    client.call("notes", json!({"sizes": [5, 1_000, 1_000, 1_000]})).await;
    recording.case("an item with a text, at the edges of the budget");
    client.call_at_edges("notes", 1..=2_000, |size| json!({"sizes": [5, size]})).await;
    recording.case("a cut list that cannot page");
    client.call("unpaged", json!({})).await;
    recording.case("a cut list of a tool that writes");
    client.call("created", json!({})).await;
}

async fn pages(recording: &Recording, client: &mut Client<'_>) {
    recording.case("a page with nothing to say");
    client.call("rows", json!({})).await;
    recording.case("a page with a larger total");
    client.call("rows", json!({"total": 40})).await;
    recording.case("a page with metadata and a hint");
    client.call("rows", json!({"meta": 4, "hint": "Sort by \"name\"."})).await;
    recording.case("a page whose source was cut");
    client.call("rows", json!({"cut": "only the last day was searched"})).await;
    recording.case("a page with everything");
    let everything = json!({"total": "40", "meta": 4, "cut": "old", "hint": "Sort.", "limit": 2});
    client.call("rows", everything).await;
    recording.case("a page with a long reason and a long hint");
    client.call("rows", json!({"cut": filler(200), "hint": filler(200)})).await;
    recording.case("metadata at the edges of the budget");
    client.call_at_edges("rows", 1..=600, |size| json!({"meta": size})).await;
    recording.case("pages made at the source");
    client.call("windowed", json!({})).await;
    client.call("windowed", json!({"offset": 4})).await;
    client.call("windowed", json!({"offset": 20})).await;
}

fn next_cursor(response: &Value) -> Value {
    response["result"]["structuredContent"]["next_cursor"].clone()
}

async fn cursors(recording: &Recording, client: &mut Client<'_>) {
    for tokens in [false, true] {
        recording.case(&format!("cursors to the end, with tokens: {tokens}"));
        let mut cursor = next_cursor(&client.call("upstream", json!({"tokens": tokens})).await);
        while !cursor.is_null() {
            let arguments = json!({"tokens": tokens, "cursor": cursor});
            cursor = next_cursor(&client.call("upstream", arguments).await);
        }
    }
    recording.case("a cursor with other arguments");
    let cursor = next_cursor(&client.call("upstream", json!({"tokens": true, "limit": 1})).await);
    client.call("upstream", json!({"tokens": false, "cursor": cursor})).await;
    recording.case("a cursor that was made up");
    client.call("upstream", json!({"tokens": false, "cursor": "page-2"})).await;
}

async fn lazy_lists(recording: &Recording, client: &mut Client<'_>) {
    for source in ["counted", "uncounted", "declared", "cut", "failing"] {
        recording.case(&format!("a lazy list, {source}: empty, short, long, and its last page"));
        for count in [0, 2, 6] {
            client.call("found", json!({"source": source, "count": count})).await;
        }
        client.call("found", json!({"source": source, "count": 6, "offset": 4})).await;
    }
    recording.case("a lazy list that fails before its offset");
    client.call("found", json!({"source": "failing", "count": 2, "offset": 4})).await;
    recording.case("a lazy list that fails in a tool that writes");
    client.call("drained", json!({})).await;
}
