//! `Media` and `Link`.

use failure_first::prelude::*;
use serde_json::json;

use super::server;
use crate::released::client::Client;
use crate::released::recording::Recording;

pub struct Pictures;

#[toolbox]
impl Pictures {
    /// Gives an image.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512),
        plain = false
    )]
    async fn image(
        /// Its size.
        #[bounds(min = 0, max = 2_000, default = 3)]
        size: usize,
    ) -> Media {
        // In base64, these three bytes are "xxxx".
        let bytes = [0xc7, 0x1c, 0x71].repeat(size / 3);
        Media::image(bytes, "image/png")
    }

    /// Gives a sound.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512),
        plain = false
    )]
    async fn audio() -> Media {
        Media::audio([0xff, 0xfe], "audio/wav")
    }

    /// Gives a link.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn link() -> Link {
        Link::new("file:///chart.csv", "chart.csv")
    }

    /// Gives one of each.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512),
        plain = false
    )]
    async fn album() -> Media {
        let link = Link::new("file:///chart.csv", "chart.csv");
        Media::image([1], "image/png")
            .and(Media::audio([2], "audio/wav").hint("Play it loud."))
            .and(link.description("The figures.").mime_type("text/csv"))
    }
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Pictures::tools(Pictures))).await;

    for tool in ["image", "audio", "link", "album"] {
        recording.case(tool);
        client.call(tool, json!({})).await;
    }
    recording.case("an image at the edge of the budget");
    client.call_at_edges("image", 3..=600, |size| json!({"size": size})).await;
}
