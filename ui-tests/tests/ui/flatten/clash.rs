#![allow(unused_variables)]

use std::collections::HashMap;

use failure_first::prelude::*;
use failure_first::rmcp::handler::server::wrapper::Parameters;

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 40))]
struct Repo {
    /// Who has it.
    owner: String,
}

#[derive(ToolInput)]
struct Transfer {
    #[serde(flatten)]
    from: Repo,
    #[serde(flatten)]
    to: Repo,
}

#[derive(ToolInput)]
#[serde(tag = "owner")]
enum Tagged {
    Of {
        #[serde(flatten)]
        repo: Repo,
    },
}

#[derive(ToolInput)]
#[tool_input(text(min_len = 1, max_len = 40))]
struct Settings {
    #[serde(flatten)]
    #[bounds(min_items = 0, max_items = 9)]
    flags: HashMap<String, bool>,
    #[serde(flatten)]
    #[bounds(min_items = 0, max_items = 9)]
    texts: HashMap<String, String>,
}

#[derive(ToolInput)]
struct Slice {
    /// Lines to skip.
    #[bounds(min = 0, max = 100)]
    offset: u8,
}

struct Shelf;

#[toolbox(timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
impl Shelf {
    /// Gives it away.
    #[failure_first_tool(effect(destructive))]
    async fn give(
        Parameters(repo): Parameters<Repo>,
        /// Whether to ask first.
        owner: bool,
    ) {
    }

    /// Renames it.
    #[failure_first_tool(effect(destructive), rename_all = "camelCase")]
    async fn rename(
        /// Whether to ask first.
        ask_first: bool,
        /// Whether to ask at all.
        #[serde(rename = "askFirst")]
        ask: bool,
    ) {
    }

    /// Reads it.
    #[failure_first_tool(effect(read_only))]
    async fn read(Parameters(slice): Parameters<Slice>) -> String {
        todo!()
    }

    /// Reads it.
    #[failure_first_tool(effect(read_only), truncate(paging = offset))]
    async fn read_on(Parameters(slice): Parameters<Slice>) -> String {
        todo!()
    }
}

fn main() {}
