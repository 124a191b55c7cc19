//! Reading files.

use std::sync::Arc;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::problem::At;
use crate::root::{MAX_PATH, Root};

const MAX_REPLY: usize = 8_000;

pub(crate) struct Reader(pub Arc<Root>);

#[derive(Serialize, JsonSchema)]
struct Contents {
    path: String,
    text: Text,
}

#[toolbox]
impl Reader {
    /// Reads a text file of any size.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "10s"),
        truncate(max_bytes = MAX_REPLY)
    )]
    async fn read_file(
        &self,
        /// The file.
        #[bounds(min_len = 1, max_len = MAX_PATH)]
        path: String,
        window: Window,
    ) -> Result<Text, Failure> {
        self.read(&path, &window)
    }

    /// Reads several text files, which share the reply. Use read_file for one that is cut.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "10s"),
        truncate(max_bytes = MAX_REPLY)
    )]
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

    fn read(&self, path: &str, window: &Window) -> Result<Text, Failure> {
        let file = self.0.open_file(self.0.relative(path)?).at(path)?;
        Text::read(file, window).at(path)
    }
}
