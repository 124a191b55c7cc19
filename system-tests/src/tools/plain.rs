//! Tools that reply in plain form.

use failure_first::prelude::*;

use super::PNG;
use crate::stage;

const GATE: &str = "plain";

pub fn all() -> ToolSet {
    Plain::tools(Plain)
}

struct Plain;

#[toolbox(plain, truncate(max_bytes = 2_000), text(min_len = 0, max_len = 200))]
impl Plain {
    /// Gives its text back.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "1m"))]
    async fn plain_echo(
        /// The text.
        text: String,
    ) -> String {
        text
    }

    /// Gives its text back with a block of each kind, once the gate `plain` opens.
    #[failure_first_tool(effect(read_only), timeout(async, max_run = "10m"))]
    async fn plain_report(
        /// The text.
        text: String,
        /// How often to repeat it.
        #[bounds(min = 1, max = 999, default = 1)]
        times: usize,
    ) -> (Text, Media) {
        stage::wait_for(GATE).await;
        let media = Media::image(PNG, "image/png")
            .and(Media::audio("hi", "audio/wav"))
            .and(Link::new("file:///a", "a"));
        (Text::new(text.repeat(times)).hint("Read it."), media)
    }
}
