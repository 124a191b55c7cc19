//! `String`, `&str` and `Text`.

use std::io::{self, Cursor};

use failure_first::prelude::*;
use serde_json::json;

use super::{filler, server};
use crate::released::client::Client;
use crate::released::recording::Recording;

/// What a long text is made of.
#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Material {
    /// One letter.
    Letters,
    /// Numbered lines.
    Lines,
    /// Characters of several bytes.
    Wide,
    /// Characters that JSON escapes.
    Escapes,
}

fn text_of(material: Material, count: usize) -> String {
    match material {
        Material::Letters => filler(count),
        Material::Lines => (0..count).map(|number| format!("line {number}\n")).collect(),
        Material::Wide => "é€🦀".repeat(count),
        Material::Escapes => "\"\\\t\u{1}".repeat(count),
    }
}

pub struct Texts;

#[toolbox]
impl Texts {
    /// Gives a constant.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn greeting() -> &'static str {
        "Hello, \"world\".\r\n"
    }

    /// Gives a text, and keeps its head.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn head(
        /// What it is made of.
        of: Material,
        /// How many of those.
        #[bounds(min = 0, max = 2_000)]
        count: usize,
    ) -> String {
        text_of(of, count)
    }

    /// Gives a text, and keeps its tail.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512, keep = tail))]
    async fn tail(
        /// What it is made of.
        of: Material,
        /// How many of those.
        #[bounds(min = 0, max = 2_000)]
        count: usize,
    ) -> Text {
        text_of(of, count).into()
    }

    /// Writes a text, and keeps both of its ends.
    #[failure_first_tool(effect(additive), timeout(cancel, after = "2s"), truncate(max_bytes = 512, keep = ends))]
    async fn ends(
        /// What it is made of.
        of: Material,
        /// How many of those.
        #[bounds(min = 0, max = 2_000)]
        count: usize,
    ) -> Text {
        text_of(of, count).into()
    }

    /// Gives a text with remarks.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn remarked(
        /// Its size.
        #[bounds(min = 0, max = 2_000, default = 5)]
        size: usize,
        /// The size of its source.
        #[bounds(min = 0, max = 9_000)]
        total: Option<u64>,
        /// Why the source was cut.
        #[bounds(min_len = 1, max_len = 500)]
        cut: Option<String>,
        context: Context,
    ) -> Text {
        context.hint("From the context.");
        let mut text = Text::new(filler(size)).hint("From the text.");
        if let Some(total) = total {
            text = text.total(total);
        }
        if let Some(cut) = cut {
            text = text.cut(cut);
        }
        text
    }

    /// Reads a file of 630 bytes.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn read_file(
        /// Whether it starts with a byte that is not UTF-8.
        damaged: bool,
        window: Window,
        _context: Context,
    ) -> io::Result<Text> {
        let mut bytes = text_of(Material::Wide, 70).into_bytes();
        if damaged {
            bytes[0] = 0xff;
        }
        Text::read(Cursor::new(bytes), &window)
    }
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Texts::tools(Texts))).await;

    recording.case("a borrowed text");
    client.call("greeting", json!({})).await;
    recording.case("an empty text");
    client.call("head", json!({"of": "letters", "count": 0})).await;
    for tool in ["head", "tail", "ends"] {
        recording.case(&format!("{tool}: at the edge of the budget"));
        client.call_at_edges(tool, 1..=600, |size| json!({"of": "letters", "count": size})).await;
        for material in ["lines", "wide", "escapes"] {
            recording.case(&format!("{tool}: a cut text of {material}"));
            client.call(tool, json!({"of": material, "count": 150})).await;
        }
    }
    recording.case("a middle page and the last page");
    client.call("head", json!({"of": "lines", "count": 150, "offset": 400})).await;
    client.call("head", json!({"of": "lines", "count": 150, "offset": 1_200})).await;
    recording.case("an offset inside a character");
    client.call("head", json!({"of": "wide", "count": 2, "offset": 3})).await;
    recording.case("an offset past the end");
    client.call("head", json!({"of": "letters", "count": 5, "offset": 9})).await;

    recording.case("two hints and a default");
    client.call("remarked", json!({})).await;
    recording.case("a part of a larger source");
    client.call("remarked", json!({"total": 9_000})).await;
    recording.case("a source that was cut");
    client.call("remarked", json!({"cut": "the log was rotated"})).await;
    recording.case("a cut text with remarks and a repair");
    client.call("remarked", json!({"size": "900", "cut": "the log was rotated"})).await;

    recording.case("a file: its first page, its last, inside a character, and past its end");
    for offset in [0, 540, 622, 700] {
        client.call("read_file", json!({"damaged": false, "offset": offset})).await;
    }
    recording.case("a file that is not UTF-8");
    client.call("read_file", json!({"damaged": true})).await;
}
