//! Replies that are paged or cut.

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

pub fn tools() -> ToolSet {
    tools![squares, planets, even_numbers, numbered_lines, log_tail, build]
}

/// Lists the first square numbers.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_items = 3, max_bytes = 1000)
)]
async fn squares(
    /// How many there are.
    #[bounds(min = 0, max = 100, default = 2)]
    count: u32,
) -> Vec<u32> {
    (1..=count).map(|number| number * number).collect()
}

#[derive(Serialize, JsonSchema)]
struct Columns {
    columns: [&'static str; 2],
}

/// Lists planets and their moons, from a source that gives three rows at a time.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_items = 2, max_bytes = 1000, paging = cursor)
)]
async fn planets(window: Window) -> Page<(&'static str, u8), Columns> {
    let page = match window.cursor() {
        None => Page::new([("Mercury", 0), ("Venus", 0), ("Earth", 1)]).next("outer"),
        Some(_) => Page::new([("Mars", 2)]),
    };
    page.meta(Columns { columns: ["planet", "moons"] })
}

/// Lists even numbers, without end.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_items = 3, max_bytes = 1000)
)]
async fn even_numbers() -> Lazy<u64> {
    Lazy::new((0..).filter(|number| number % 2 == 0))
}

/// Gives a text of numbered lines.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 600))]
async fn numbered_lines(
    /// How many lines it has.
    #[bounds(min = 0, max = 1000)]
    count: u32,
) -> String {
    lines(count)
}

/// Gives the end of a log of a thousand lines.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_bytes = 600, keep = tail)
)]
async fn log_tail() -> Text {
    Text::new(lines(1000))
}

#[derive(Serialize, JsonSchema)]
struct Build {
    exit_code: i32,
    log: Text,
}

/// Gives an exit code beside a log that does not fit.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 600))]
async fn build() -> Json<Build> {
    Json(Build { exit_code: 101, log: Text::new(lines(1000)) })
}

// Letters of two and of four bytes, so that a cut or an offset in the wrong unit shows.
pub(super) fn lines(count: u32) -> String {
    (1..=count).map(|number| format!("línea {number} 🦀\n")).collect()
}
