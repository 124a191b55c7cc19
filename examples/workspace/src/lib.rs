//! An MCP server for the files under one folder, with an opt-in command runner.

mod draft;
mod pager;
mod problem;
mod remove;
mod replace;
mod root;
mod scan;
mod tools;
mod transcript;
mod walk;

use std::io;
use std::path::Path;
use std::sync::Arc;

use failure_first::Server;

use crate::root::Root;
use crate::tools::{Browser, Editor, ImageReader, Reader, Runner, Searcher};

/// What the server may do. The default is to read and write files, and to run nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Adds the tools that run programs, which are not confined to the root.
    pub allow_commands: bool,
    /// Refuses every tool that writes, deletes or runs programs.
    pub read_only: bool,
    /// Gives files, images and the output of commands with no JSON around them, and keeps what is
    /// cut from the reply of a command or a delete, for `read_result`.
    pub plain: bool,
}

/// A server confined to the folder `root`. It fails if that cannot be opened.
pub fn server(root: &Path, options: Options) -> io::Result<Server> {
    let root = Arc::new(Root::open(root)?);
    let mut tools = Reader(root.clone())
        .into_tools(options.plain)
        .and(Browser::tools(Browser(root.clone())))
        .and(Searcher::tools(Searcher(root.clone())))
        .and(Editor::new(root.clone()).into_tools(options.plain));
    if options.plain {
        tools = tools.and(ImageReader::tools(ImageReader(root.clone())));
    }
    if options.allow_commands && !options.read_only {
        tools = tools.and(Runner(root.clone()).into_tools(options.plain));
    }
    let server = Server::new("workspace", env!("CARGO_PKG_VERSION"))
        .with_instructions(instructions(root.path()))
        .with_tools(tools);
    Ok(if options.read_only { server.read_only() } else { server })
}

/// What the server for the folder `root` tells a model about itself.
pub fn instructions(root: &Path) -> String {
    format!("Paths are relative to the root, {}.", root.display())
}
