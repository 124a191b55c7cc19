//! The tools of the real servers: ours, and plain rmcp's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use failure_first::prelude::*;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

/// What has become of the work of `wait`.
#[derive(Clone, Default)]
pub struct Work(Arc<AtomicBool>);

impl Work {
    pub fn was_stopped(&self) -> bool {
        self.0.load(SeqCst)
    }
}

struct NoteStop<'a>(&'a Work);

impl Drop for NoteStop<'_> {
    fn drop(&mut self) {
        self.0.0.store(true, SeqCst);
    }
}

#[toolbox(truncate(max_bytes = 1_000, paging = none))]
impl Work {
    /// Repeats a text.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "5s"))]
    async fn echo(
        /// The text.
        #[bounds(min_len = 1, max_len = 20)]
        text: String,
    ) -> String {
        text
    }

    /// Never ends.
    #[failure_first_tool(effect(additive), timeout(cancel, after = "45s"))]
    async fn wait(&self) -> String {
        let _on_stop = NoteStop(self);
        std::future::pending().await
    }
}

pub fn ours(work: &Work) -> Server {
    Server::new("ours", "1.0.0").with_tools(Work::tools(work.clone()))
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Echo {
    /// Under the newer revision, the server refuses a call without this header.
    #[schemars(extend("x-mcp-header" = "Text"))]
    text: String,
}

#[derive(Clone)]
pub struct Plain;

#[tool_router]
impl Plain {
    /// Repeats a text.
    #[tool(annotations(read_only_hint = true))]
    fn echo(&self, Parameters(Echo { text }): Parameters<Echo>) -> String {
        text
    }
}

#[tool_handler(name = "plain", instructions = "Call echo.")]
impl ServerHandler for Plain {}
