//! Reading files.

use std::sync::Arc;
use std::time::Duration;

use failure_first::ToolSet;
use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::problem::At;
use crate::root::{MAX_PATH, Root};

const MAX_REPLY: usize = 8_000;
const TIMEOUT: Duration = Duration::from_secs(10);
const READ_FILE: &str = "Reads a text file of any size.";

pub(crate) struct Reader(pub Arc<Root>);

#[derive(ToolInput)]
struct Wanted {
    /// The file.
    #[bounds(min_len = 1, max_len = MAX_PATH)]
    path: String,
}

#[derive(Serialize, JsonSchema)]
struct Contents {
    path: String,
    text: Text,
}

impl Reader {
    pub(crate) fn into_tools(self, is_plain: bool) -> ToolSet {
        let reader = Arc::new(self);
        let chosen = if is_plain { Self::plain_tools } else { Self::json_tools };
        chosen(reader.clone()).and(Self::tools(reader))
    }

    fn read(&self, path: &str, window: &Window) -> Result<Text, Failure> {
        let file = self.0.open_file(self.0.relative(path)?).at(path)?;
        Text::read(file, window).at(path)
    }
}

#[toolbox(
    collector = json_tools,
    timeout(cancel, after = TIMEOUT),
    truncate(max_bytes = MAX_REPLY)
)]
impl Reader {
    #[failure_first_tool(description = READ_FILE, effect(read_only, closed_world))]
    async fn read_file(
        &self,
        #[serde(flatten)] wanted: Wanted,
        window: Window,
    ) -> Result<Text, Failure> {
        self.read(&wanted.path, &window)
    }
}

#[toolbox(
    collector = plain_tools,
    timeout(cancel, after = TIMEOUT),
    truncate(max_bytes = MAX_REPLY)
)]
impl Reader {
    #[failure_first_tool(
        name = "read_file",
        description = READ_FILE,
        effect(read_only, closed_world),
        plain
    )]
    async fn read_file_plain(
        &self,
        #[serde(flatten)] wanted: Wanted,
        window: Window,
    ) -> Result<Text, Failure> {
        self.read(&wanted.path, &window)
    }
}

#[toolbox(timeout(cancel, after = TIMEOUT), truncate(max_bytes = MAX_REPLY))]
impl Reader {
    /// Reads several text files, which share the reply. Use read_file for one that is cut.
    #[failure_first_tool(effect(read_only, closed_world))]
    async fn read_files(
        &self,
        /// The files.
        #[bounds(min_items = 1, max_items = 20, each(min_len = 1, max_len = MAX_PATH))]
        paths: Vec<String>,
    ) -> Batch<Contents> {
        let head = Window::new(0, MAX_REPLY);
        Batch::run_blocking(paths, |path| {
            self.read(&path, &head).map(|text| Contents { path, text })
        })
    }
}
