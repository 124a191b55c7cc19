//! An MCP server that finds and reads rules: Markdown files whose frontmatter gives a name, tags
//! and a score.

mod catalog;
mod flaw;
mod rule;
mod yaml;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use failure_first::ToolSet;
use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::catalog::{BrokenFile, Catalog};
use crate::rule::Metadata;

/// The folder of sample rules in this package's source.
pub const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rules");

/// `meta` is never cut, so it must leave room for the rules.
const MAX_BROKEN_SHOWN: usize = 5;

const TIMEOUT: Duration = Duration::from_secs(2);
const MAX_REPLY: usize = 8_000;
const READ_RULE: &str = "Gives the Markdown text of one rule.";

/// A server for the rules in `folder`, which is read afresh on every call.
pub fn server(folder: impl Into<PathBuf>) -> Server {
    server_with(folder.into(), Rules::json_tools)
}

/// Like [`server`], but `read_rule` gives the Markdown with no JSON around it.
pub fn plain_server(folder: impl Into<PathBuf>) -> Server {
    server_with(folder.into(), Rules::plain_tools)
}

fn server_with(folder: PathBuf, reading_tools: fn(Arc<Rules>) -> ToolSet) -> Server {
    let rules = Arc::new(Rules { folder });
    let tools = Rules::tools(rules.clone()).and(reading_tools(rules));
    Server::new("rules-search", env!("CARGO_PKG_VERSION")).with_tools(tools)
}

struct Rules {
    folder: PathBuf,
}

#[derive(ToolInput)]
struct Wanted {
    /// The rule's name, as list_rules gives it.
    #[bounds(min_len = 1, max_len = rule::MAX_NAME)]
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct Unread {
    broken_files: Vec<BrokenFile>,
}

#[toolbox]
impl Rules {
    /// Finds rules whose name or tags contain a keyword, best score first. Gives metadata only.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = TIMEOUT),
        truncate(max_items = 50, default_items = 10, max_bytes = MAX_REPLY),
        next = "read_rule with a name, for the text"
    )]
    fn list_rules(
        &self,
        /// A word to look for, in any letter case. Of several words, all must match.
        #[bounds(min_len = 1, max_len = 100, example = "rust")]
        keyword: String,
        context: Context,
    ) -> Result<Page<Metadata, Option<Unread>>, Failure> {
        if keyword.trim().is_empty() {
            return Err(Failure::invalid("keyword", "it is blank", "Send a word, such as a tag."));
        }
        let catalog = Catalog::load(&self.folder, &context)?;
        let found = catalog.search(&keyword);
        let total = found.len() as u64;
        let mut page = Page::new(found).total(total);
        if total == 0 {
            page = page.hint(catalog.advice_for(&keyword));
        }
        let broken = catalog.broken();
        if broken.is_empty() {
            return Ok(page.meta(None));
        }
        let broken_files: Vec<_> = broken.iter().take(MAX_BROKEN_SHOWN).cloned().collect();
        let page = page.cut(format!(
            "{} of the files could not be searched; meta.broken_files names {}",
            broken.len(),
            broken_files.len()
        ));
        Ok(page.meta(Some(Unread { broken_files })))
    }

    fn read(&self, wanted: &Wanted, context: &Context) -> Result<Text, Failure> {
        let catalog = Catalog::load(&self.folder, context)?;
        let text = Text::new(&catalog.find(&wanted.name)?.body);
        Ok(match text.as_str() {
            "" => text.hint("The rule's file has nothing after its frontmatter."),
            _ => text,
        })
    }
}

#[toolbox(
    collector = json_tools,
    timeout(cancel, after = TIMEOUT),
    truncate(max_bytes = MAX_REPLY)
)]
impl Rules {
    #[failure_first_tool(description = READ_RULE, effect(read_only, closed_world))]
    fn read_rule(
        &self,
        #[serde(flatten)] wanted: Wanted,
        context: Context,
    ) -> Result<Text, Failure> {
        self.read(&wanted, &context)
    }
}

#[toolbox(
    collector = plain_tools,
    timeout(cancel, after = TIMEOUT),
    truncate(max_bytes = MAX_REPLY)
)]
impl Rules {
    #[failure_first_tool(
        name = "read_rule",
        description = READ_RULE,
        effect(read_only, closed_world),
        plain
    )]
    fn read_rule_plain(
        &self,
        #[serde(flatten)] wanted: Wanted,
        context: Context,
    ) -> Result<Text, Failure> {
        self.read(&wanted, &context)
    }
}
