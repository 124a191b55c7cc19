//! `examples/workspace`, with `--allow-commands`, on rmcp's own macros.

use std::path::PathBuf;

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::ServerConfig;
use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Outcomes, info, only_listed};

const MAX_PATH: usize = 1024;

#[derive(Deserialize, JsonSchema)]
struct ReadFile {
    /// The file.
    #[schemars(length(min = 1, max = MAX_PATH))]
    path: String,
    /// Bytes to skip.
    #[serde(default)]
    offset: u64,
}

#[derive(Deserialize, JsonSchema)]
struct ReadFiles {
    /// The files.
    #[schemars(length(min = 1, max = 20), inner(length(min = 1, max = MAX_PATH)))]
    paths: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct EntryPaging {
    /// Most entries to return.
    #[serde(default = "default_entries")]
    #[schemars(range(min = 1, max = 200))]
    limit: u32,
    /// The next_cursor of the last reply.
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ListDirectory {
    /// The folder.
    #[serde(default = "default_path")]
    #[schemars(length(min = 1, max = MAX_PATH))]
    path: String,
    #[serde(flatten)]
    paging: EntryPaging,
}

#[derive(Deserialize, JsonSchema)]
struct FindFiles {
    /// A glob for the name or, if it has a slash, for the path.
    #[schemars(length(min = 1, max = 200), example = &"*.rs")]
    glob: String,
    /// The folder to look under.
    #[serde(default = "default_path")]
    #[schemars(length(min = 1, max = MAX_PATH))]
    path: String,
    /// Also look in .git and in what ignore files exclude.
    #[serde(default)]
    include_ignored: bool,
    #[serde(flatten)]
    paging: EntryPaging,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// The text to find, within one line.
    #[schemars(length(min = 1, max = 1000))]
    pattern: String,
    /// The folder or file to search.
    #[serde(default = "default_path")]
    #[schemars(length(min = 1, max = MAX_PATH))]
    path: String,
    /// Search only the files that match this glob.
    #[schemars(length(min = 1, max = 200), example = &"*.rs")]
    glob: Option<String>,
    /// Read the pattern as a regular expression.
    #[serde(default)]
    regex: bool,
    /// Match in any letter case.
    #[serde(default)]
    ignore_case: bool,
    /// Also search .git and what ignore files exclude.
    #[serde(default)]
    include_ignored: bool,
    /// Most lines to return.
    #[serde(default = "default_lines")]
    #[schemars(range(min = 1, max = 100))]
    limit: u32,
    /// The next_cursor of the last reply.
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct WriteFile {
    /// The file.
    #[schemars(length(min = 1, max = MAX_PATH))]
    path: String,
    /// All of its new text.
    #[schemars(length(max = 500_000))]
    content: String,
}

#[derive(Deserialize, JsonSchema)]
struct EditFile {
    /// The file.
    #[schemars(length(min = 1, max = MAX_PATH))]
    path: String,
    /// The text to replace, with enough around it to occur only once.
    #[schemars(length(min = 1, max = 100_000))]
    old_text: String,
    /// What to put in its place.
    #[schemars(length(max = 100_000))]
    new_text: String,
    /// Replace every occurrence.
    #[serde(default)]
    replace_all: bool,
}

#[derive(Deserialize, JsonSchema)]
struct DeleteFiles {
    /// What to delete.
    #[schemars(length(min = 1, max = 100), inner(length(min = 1, max = MAX_PATH)))]
    paths: Vec<String>,
    /// Also delete folders that are not empty.
    #[serde(default)]
    recursive: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Invocation {
    /// The program and then each argument. No shell reads them.
    #[schemars(length(min = 1, max = 100), inner(length(max = 8_000)))]
    command: Vec<String>,
    /// The folder to start in.
    #[serde(default = "default_path")]
    #[schemars(length(min = 1, max = MAX_PATH))]
    directory: String,
}

fn default_path() -> String {
    ".".into()
}

fn default_entries() -> u32 {
    100
}

fn default_lines() -> u32 {
    40
}

#[derive(Serialize, JsonSchema)]
struct Page<T> {
    items: Vec<T>,
    next_cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Contents {
    path: String,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    path: String,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    File,
    Folder,
    Link,
    Other,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Hit {
    Line { path: String, line: u64, offset: u64, text: String },
    Binary { path: String, offset: u64, binary: bool },
    Gap { path: String, not_searched: String },
}

#[derive(Serialize, JsonSchema)]
struct Written {
    bytes: usize,
    created: bool,
}

#[derive(Serialize, JsonSchema)]
struct Edited {
    replaced: u64,
}

#[derive(Serialize, JsonSchema)]
struct CommandOutput {
    /// Null if the program did not exit by itself.
    exit_code: Option<i32>,
    /// The signal that ended it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    signal: Option<i32>,
    /// What it wrote to standard output.
    stdout: String,
    /// What it wrote to standard error.
    stderr: String,
}

pub struct Workspace {
    pub root: PathBuf,
}

#[tool_router]
impl Workspace {
    /// Reads a text file of any size.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn read_file(&self, _arguments: Parameters<ReadFile>) -> Result<String, ErrorData> {
        only_listed()
    }

    /// Reads several text files, which share the reply. Use read_file for one that is cut.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn read_files(
        &self,
        _arguments: Parameters<ReadFiles>,
    ) -> Result<Json<Outcomes<Contents>>, ErrorData> {
        only_listed()
    }

    /// Lists all that one folder holds, by name, with the size of each file.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_directory(
        &self,
        _arguments: Parameters<ListDirectory>,
    ) -> Result<Json<Page<Listed>>, ErrorData> {
        only_listed()
    }

    /// Finds files and folders by name, at any depth. Honours .gitignore and follows no links.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn find_files(
        &self,
        _arguments: Parameters<FindFiles>,
    ) -> Result<Json<Page<Listed>>, ErrorData> {
        only_listed()
    }

    /// Finds the lines that match, in order of path. Honours .gitignore and follows no links.
    /// Next: read_file with a path and its offset.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn search(&self, _arguments: Parameters<Search>) -> Result<Json<Page<Hit>>, ErrorData> {
        only_listed()
    }

    /// Creates a file, with any missing folders, or replaces all of one. It is atomic.
    #[tool(annotations(idempotent_hint = true, open_world_hint = false))]
    async fn write_file(
        &self,
        _arguments: Parameters<WriteFile>,
    ) -> Result<Json<Written>, ErrorData> {
        only_listed()
    }

    /// Replaces exact text in a file. It is atomic.
    #[tool(annotations(open_world_hint = false))]
    async fn edit_file(&self, _arguments: Parameters<EditFile>) -> Result<Json<Edited>, ErrorData> {
        only_listed()
    }

    /// Deletes files, links (not their targets) and folders, for good.
    #[tool(annotations(idempotent_hint = true, open_world_hint = false))]
    async fn delete_files(
        &self,
        _arguments: Parameters<DeleteFiles>,
    ) -> Result<Json<Outcomes<String>>, ErrorData> {
        only_listed()
    }

    /// Runs a quick program, such as git status. It is not confined to the root.
    #[tool]
    async fn run_command(
        &self,
        _arguments: Parameters<Invocation>,
    ) -> Result<Json<CommandOutput>, ErrorData> {
        only_listed()
    }

    /// Runs a program that may be slow, such as a build. It is not confined to the root.
    #[tool]
    async fn run_long_command(
        &self,
        _arguments: Parameters<Invocation>,
    ) -> Result<Json<CommandOutput>, ErrorData> {
        only_listed()
    }

    /// Starts a program in the background. It is not confined to the root.
    #[tool]
    async fn start_command(
        &self,
        _arguments: Parameters<Invocation>,
    ) -> Result<Json<CommandOutput>, ErrorData> {
        only_listed()
    }
}

#[tool_handler]
impl ServerHandler for Workspace {
    fn get_info(&self) -> ServerConfig {
        info(workspace::instructions(&self.root))
    }
}
