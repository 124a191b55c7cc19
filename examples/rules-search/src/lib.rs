//! An MCP server that finds and reads rules: Markdown files whose frontmatter gives a name, tags
//! and a score.

mod catalog;
mod flaw;
mod rule;
mod yaml;

use std::path::PathBuf;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::catalog::{BrokenFile, Catalog};
use crate::rule::Metadata;

/// The folder of sample rules in this package's source.
pub const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rules");

/// `meta` is never cut, so it must leave room for the rules.
const MAX_BROKEN_SHOWN: usize = 5;

/// A server for the rules in `folder`, which is read afresh on every call.
pub fn server(folder: impl Into<PathBuf>) -> Server {
    let rules = Rules { folder: folder.into() };
    Server::new("rules-search", env!("CARGO_PKG_VERSION")).with_tools(Rules::tools(rules))
}

struct Rules {
    folder: PathBuf,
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
        timeout(cancel, after = "2s"),
        truncate(max_items = 50, default_items = 10, max_bytes = 8_000),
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

    /// Gives the Markdown text of one rule.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 8_000)
    )]
    fn read_rule(
        &self,
        /// The rule's name, as list_rules gives it.
        #[bounds(min_len = 1, max_len = rule::MAX_NAME)]
        name: String,
        context: Context,
    ) -> Result<Text, Failure> {
        let catalog = Catalog::load(&self.folder, &context)?;
        let text = Text::new(&catalog.find(&name)?.body);
        Ok(match text.as_str() {
            "" => text.hint("The rule's file has nothing after its frontmatter."),
            _ => text,
        })
    }
}
