//! Paging through any list or text gives each item exactly once. Seeded.

mod full_pages;

use failure_first::prelude::*;
use fastrand::Rng;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::Session;
use crate::tool;

#[derive(Serialize, JsonSchema)]
struct Row {
    position: usize,
    fixed: String,
    text: Text,
}

fn text(rng: &mut Rng, length: usize) -> String {
    let alphabet = ['a', 'a', 'a', ' ', '\n', '"', '\\', '\u{1}', 'é', '語', '😀'];
    let alphabet = &alphabet[..rng.usize(1..=alphabet.len())];
    (0..length).map(|_| rng.choice(alphabet).unwrap()).collect()
}

fn rows(seed: u64) -> Vec<Row> {
    let rng = &mut Rng::with_seed(seed);
    let row = |position| {
        let [fixed, text] = [(); 2].map(|()| {
            let length = if rng.u8(..6) == 0 { rng.usize(..700) } else { rng.usize(..20) };
            text(rng, length)
        });
        Row { position, fixed, text: text.into() }
    };
    (0..Rng::with_seed(seed).usize(..40)).map(row).collect()
}

fn document(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let length = rng.usize(..2_000);
    text(rng, length)
}

#[derive(ToolInput)]
struct Seed(#[bounds(min = 0, max = 1_000)] u64);

tool!(truncate(max_items = 9, max_bytes = 700) async fn whole(/** A seed. */ seed: Seed) -> Vec<Row> {
    rows(seed.0)
});

tool!(truncate(max_items = 9, max_bytes = 700) async fn lazy(/** A seed. */ seed: Seed) -> Lazy<Row> {
    Lazy::new(rows(seed.0).into_iter().filter(|_| true))
});

tool!(truncate(max_items = 9, max_bytes = 700) async fn windowed(/** A seed. */ seed: Seed, window: Window) -> Page<Row> {
    Page::new(rows(seed.0).into_iter().skip(window.offset() as usize).take(window.fetch()))
});

// An upstream whose pages have a size of its own choosing, or the size that it is asked for.
tool!(truncate(max_items = 9, max_bytes = 700, paging = cursor) async fn upstream(/** A seed. */ seed: Seed, window: Window) -> Page<Row> {
    let start = window.cursor().map_or(0, |token| token.strip_prefix("at:").unwrap().parse().unwrap());
    let size = [window.fetch(), window.limit(), 1, 4, 25][seed.0 as usize % 5];
    let rows = rows(seed.0);
    let next = if start + size < rows.len() { format!("at:{}", start + size) } else { String::new() };
    Page::new(rows.into_iter().skip(start).take(size)).next(next)
});

tool!(truncate(max_bytes = 512) async fn whole_text(/** A seed. */ seed: Seed) -> String {
    document(seed.0)
});

tool!(truncate(max_bytes = 512) async fn read_text(/** A seed. */ seed: Seed, window: Window) -> std::io::Result<Text> {
    Text::read(std::io::Cursor::new(document(seed.0)), &window)
});

/// Follows `next_offset` or `next_cursor` to the end.
async fn pages(
    session: &Session,
    tool: &str,
    mut arguments: Value,
    mut rng: Option<Rng>,
) -> Vec<Value> {
    let mut pages = Vec::new();
    loop {
        if let Some(rng) = &mut rng {
            arguments["limit"] = rng.u8(1..=9).into();
        }
        let page = session.ok(tool, arguments.clone()).await;
        pages.push(page.clone());
        assert!(pages.len() < 200, "{tool} stalls at {arguments}");
        match (page.get("next_offset"), page.get("next_cursor")) {
            (Some(offset), _) => arguments["offset"] = offset.clone(),
            (_, Some(cursor)) => arguments["cursor"] = cursor.clone(),
            _ => return pages,
        }
        assert!(
            page["complete"] == false && page["notice"].as_str().unwrap().starts_with("TRUNCATED:"),
            "{page}"
        );
    }
}

#[tokio::test]
async fn every_item_is_shown_or_named_exactly_once() {
    let session = Session::of(tools![whole, lazy, windowed, upstream]).await;
    let mut shown = 0;
    let mut omitted = 0;
    for (tool, seed) in ["whole", "lazy", "windowed", "upstream"]
        .into_iter()
        .flat_map(|tool| (0..40).map(move |seed| (tool, seed)))
    {
        let rows = rows(seed);
        let mut positions = Vec::new();
        for page in pages(&session, tool, json!({"seed": seed}), Some(Rng::with_seed(seed))).await {
            let mut here: Vec<_> = page["omitted"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|it| it.as_u64().unwrap() as usize)
                .collect();
            let mut is_whole = here.is_empty();
            omitted += here.len();
            for item in page["items"].as_array().unwrap() {
                let row = &rows[item["position"].as_u64().unwrap() as usize];
                assert_eq!(item["fixed"], row.fixed);
                is_whole &= item["text"] == row.text.as_str();
                here.push(row.position);
                shown += 1;
            }
            let is_last = page.get("next_offset").or(page.get("next_cursor")).is_none();
            assert_eq!(page["complete"], is_whole && is_last, "{tool} {seed}: {page}");
            here.sort_unstable();
            positions.extend(here);
        }
        assert!(positions.iter().copied().eq(0..rows.len()), "{tool} {seed}: {positions:?}");
    }
    assert!(shown > 2_000 && omitted > 50, "{shown} shown, {omitted} omitted");
}

#[tokio::test]
async fn the_pages_of_a_text_join_up_to_the_text() {
    let session = Session::of(tools![whole_text, read_text]).await;
    let mut most_pages = 0;
    for (tool, seed) in ["whole_text", "read_text"]
        .into_iter()
        .flat_map(|tool| (0..60).map(move |seed| (tool, seed)))
    {
        let pages = pages(&session, tool, json!({"seed": seed}), None).await;
        most_pages = most_pages.max(pages.len());
        assert_eq!(pages.last().unwrap()["complete"], true);
        assert_eq!(
            pages.iter().map(|page| page["text"].as_str().unwrap()).collect::<String>(),
            document(seed),
            "{tool} {seed}"
        );
    }
    assert!(most_pages > 3, "no text took more than {most_pages} pages");
}

tool!(truncate(max_items = 9, max_bytes = 700, paging = cursor) async fn circular(window: Window) -> Page<bool> {
    Page::new([window.cursor().is_some()]).next("same")
});

tool!(truncate(max_bytes = 512) async fn binary(window: Window) -> std::io::Result<Text> {
    Text::read(std::io::Cursor::new(b"ok \xff\xfe \xe8\xaa"), &window)
});

#[tokio::test]
async fn a_bad_cursor_a_circular_upstream_and_bad_bytes_are_said_out_loud() {
    let session = Session::of(tools![circular, binary]).await;
    let pages = pages(&session, "circular", json!({}), None).await;
    assert_eq!((pages.len(), &pages[1]["complete"]), (2, &json!(false)));
    let cursor = pages[0]["next_cursor"].as_str().unwrap();
    for miscopied in [&cursor[1..], "same", &cursor.to_lowercase()] {
        assert_eq!(
            session.call("circular", json!({"cursor": miscopied})).await.code(),
            Some("PARAM_INVALID"),
            "{miscopied}"
        );
    }
    let page = session.ok("binary", json!({})).await;
    assert!(
        page["text"] == "ok ?? ??" && page["hint"].as_str().unwrap().contains("not UTF-8"),
        "{page}"
    );
}

#[tokio::test]
async fn a_cursor_holds_only_for_the_arguments_that_it_came_from() {
    let session = Session::of(tools![upstream]).await;
    let cursor =
        session.ok("upstream", json!({"seed": 2, "limit": 1})).await["next_cursor"].clone();
    assert!(cursor.is_string());
    session.ok("upstream", json!({"seed": "2", "limit": 5, "cursor": cursor})).await;
    let reply = session.call("upstream", json!({"seed": 3, "cursor": cursor})).await;
    assert!(reply.text().starts_with("PARAM_INVALID: field 'cursor'"), "{}", reply.text());
    assert!(reply.text().contains("The tool did not run."));
}

tool!(truncate(max_items = 9, max_bytes = 512, paging = cursor) async fn asks(window: Window) -> Page<(usize, String)> {
    let items = vec![(window.fetch(), "x".repeat(100)); window.fetch()];
    Page::new(items).next(if window.cursor().is_none() { "second" } else { "" })
});

#[tokio::test]
async fn an_upstream_is_never_asked_for_more_than_the_limit_however_often_its_page_is_cut() {
    let pages = pages(&Session::of(tools![asks]).await, "asks", json!({}), None).await;
    let items = pages.iter().flat_map(|page| page["items"].as_array().unwrap());
    assert_eq!(items.map(|item| &item[0]).collect::<Vec<_>>(), [9; 18]);
    assert!(pages.len() > 4);
}

tool!(truncate(max_bytes = 512) async fn accents(window: Window) -> std::io::Result<Text> {
    Text::read(std::io::Cursor::new("a😀b"), &window)
});

tool!(
    async fn latin() -> std::io::Result<Json<[Text; 1]>> {
        Ok(Json([Text::read(std::io::Cursor::new(b"caf\xe9"), &Window::new(0, 99))?]))
    }
);

#[tokio::test]
async fn reading_moves_to_a_character_and_a_field_keeps_its_warning() {
    let session = Session::of(tools![accents, latin]).await;
    for (offset, text) in [(1, "😀b"), (2, "😀b"), (4, "😀b"), (5, "b"), (9, "")] {
        let page = session.ok("accents", json!({"offset": offset})).await;
        assert_eq!(
            (&page["text"], page["hint"].is_string()),
            (&json!(text), ![1, 5].contains(&offset))
        );
    }
    let reply = session.ok("latin", json!({})).await;
    assert!(
        reply["value"][0] == "caf?" && reply["hint"].to_string().contains("not UTF-8"),
        "{reply}"
    );
}

static QUEUE: std::sync::Mutex<std::ops::Range<u64>> = std::sync::Mutex::new(0..30);

tool!(truncate(max_items = 9, max_bytes = 512, paging = cursor) async fn queue(window: Window) -> Page<(u64, String)> {
    let from = window.cursor().map_or(0, |token| token.parse().unwrap());
    let mut ids = QUEUE.lock().unwrap().clone().filter(|id| *id >= from);
    let page: Vec<_> = ids.by_ref().take(window.fetch()).collect();
    Page::new(page.iter().map(|id| (*id, "x".repeat(50))))
        .tokens(page.iter().map(u64::to_string))
        .next(ids.next().map(|id| id.to_string()).unwrap_or_default())
});

#[tokio::test]
async fn with_a_token_for_each_item_nothing_is_skipped_when_the_shown_ones_are_deleted() {
    let session = Session::of(tools![queue]).await;
    let mut arguments = json!({});
    while !QUEUE.lock().unwrap().is_empty() {
        let page = session.ok("queue", arguments).await;
        let items = page["items"].as_array().unwrap();
        assert!((1..9).contains(&items.len()) && page["returned"] == items.len(), "{page}");
        for item in items {
            assert_eq!(item[0], QUEUE.lock().unwrap().next().unwrap());
        }
        arguments = json!({"cursor": page["next_cursor"]});
    }
}
