//! Text and media in plain form, text that pages by cursor, and text with media.

use failure_first::prelude::*;
use failure_first::rmcp::model::{CallToolResult, ContentBlock};

use crate::assets::{PIXEL, SILENCE, pixel_base64};

const SOURCE: &str = "fn main() {\n\n    println!(\"🦀\");\n}\n";

pub fn tools() -> ToolSet {
    Texts::tools(Texts)
}

struct Texts;

#[toolbox(plain, timeout(cancel, after = "20s"), truncate(max_bytes = 1000))]
impl Texts {
    /// Gives a source file.
    #[failure_first_tool(effect(read_only))]
    async fn plain_source(
        /// How often to repeat it.
        #[bounds(min = 1, max = 100, default = 1)]
        times: usize,
    ) -> String {
        SOURCE.repeat(times)
    }

    /// Gives an image that it calls a JPEG, a sound and a link.
    #[failure_first_tool(effect(read_only))]
    async fn plain_media() -> Media {
        Media::image(PIXEL, "image/jpeg")
            .and(Media::audio(SILENCE, "audio/wav"))
            .and(Link::new("test://static-text", "static-text"))
    }

    /// Gives a result in the protocol's own terms.
    #[failure_first_tool(effect(read_only))]
    async fn plain_result() -> CallToolResult {
        let image = ContentBlock::image(pixel_base64(), "image/png");
        CallToolResult::success(vec![ContentBlock::text("A pixel."), image])
    }

    /// Gives an image without bytes.
    #[failure_first_tool(effect(read_only))]
    async fn plain_blank() -> Media {
        Media::image([], "image/png")
    }

    /// Fails with a compiler's output.
    #[failure_first_tool(effect(read_only))]
    async fn plain_failure() -> Result<String, Failure> {
        Err(Failure::rejected("the build failed", "Fix it.").with_details(SOURCE))
    }

    /// Gives a source file and an image, as a task.
    #[failure_first_tool(effect(read_only), timeout(async, max_run = "2m"))]
    async fn plain_later() -> (&'static str, Media) {
        (SOURCE, Media::image(PIXEL, "image/png"))
    }

    /// Gives the first of two chapters, or the one at the cursor.
    #[failure_first_tool(effect(read_only), truncate(paging = cursor))]
    async fn plain_chapters(window: Window) -> Text {
        chapter(&window)
    }

    /// Gives the first of two chapters, or the one at the cursor, in an envelope.
    #[failure_first_tool(effect(read_only), truncate(paging = cursor), plain = false)]
    async fn chapters(window: Window) -> Text {
        chapter(&window)
    }

    /// Gives a text and an image, in an envelope.
    #[failure_first_tool(effect(read_only), plain = false)]
    async fn captioned() -> (&'static str, Media) {
        ("A pixel.", Media::image(PIXEL, "image/png"))
    }
}

fn chapter(window: &Window) -> Text {
    match window.cursor() {
        None => Text::new("one\n".repeat(400)).next("2"),
        Some(_) => Text::new("two\n"),
    }
}
