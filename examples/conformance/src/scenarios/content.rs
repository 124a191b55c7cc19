//! Tools that need nothing from the client.

use std::time::Duration;

use failure_first::prelude::*;
use tokio::time::sleep;

use crate::assets::{PIXEL, SILENCE};

pub fn tools() -> ToolSet {
    tools![
        test_simple_text,
        test_image_content,
        test_audio_content,
        test_error_handling,
        test_tool_with_progress,
        test_reconnection,
        slow_compute,
    ]
}

/// Gives one sentence.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn test_simple_text() -> String {
    "Plain text, in an envelope.".to_owned()
}

/// Gives an image of one red pixel.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_bytes = 512),
    plain
)]
async fn test_image_content() -> Media {
    Media::image(PIXEL, "image/png")
}

/// Gives a millisecond of silence.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_bytes = 512),
    plain
)]
async fn test_audio_content() -> Media {
    Media::audio(SILENCE, "audio/wav")
}

/// Always fails.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn test_error_handling() -> Result<(), Failure> {
    Err(Failure::rejected("this tool always fails", "Call test_simple_text instead."))
}

/// Reports its progress three times.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn test_tool_with_progress(context: Context) {
    for done in [0, 50, 100] {
        context.progress(done, 100, "");
        // Reports that follow each other closely are merged into one.
        sleep(Duration::from_millis(500)).await;
    }
}

/// Answers after a pause, so that its event stream opens first.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn test_reconnection() {
    sleep(Duration::from_millis(100)).await;
}

/// Waits, and becomes a task if that takes long.
#[failure_first_tool(
    effect(read_only),
    timeout(continue, after = "500ms", max_run = "2m"),
    truncate(max_bytes = 512)
)]
async fn slow_compute(
    /// How long to wait.
    #[bounds(min = 0, max = 100)]
    seconds: u64,
    /// What to call the work.
    #[bounds(min_len = 1, max_len = 50)]
    label: String,
) -> String {
    sleep(Duration::from_secs(seconds)).await;
    format!("{label} took {seconds} s")
}
