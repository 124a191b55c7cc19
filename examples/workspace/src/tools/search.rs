//! Searching the contents of files.

use std::sync::Arc;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::pager::{Pager, Start};
use crate::problem::reason;
use crate::root::{MAX_PATH, Root};
use crate::scan::{Finding, LONGEST_SURE_MATCH, Place, Scanner, Step};
use crate::walk::{self, Entry, Reach, Walk};

pub(crate) struct Searcher(pub Arc<Root>);

/// What was not searched is an item too, so that it is paged like the rest and never dropped.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Hit {
    Line { path: String, line: u64, offset: u64, text: String },
    Binary { path: String, offset: u64, binary: bool },
    Gap { path: String, not_searched: String },
}

#[toolbox]
impl Searcher {
    /// Finds the lines that match, in order of path. Honours .gitignore and follows no links.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "30s"),
        truncate(max_items = 100, default_items = 40, max_bytes = 8_000, paging = cursor),
        next = "read_file with a path and its offset"
    )]
    #[expect(clippy::too_many_arguments, reason = "models do best with flat parameters")]
    fn search(
        &self,
        /// The text to find, within one line.
        #[bounds(min_len = 1, max_len = 1000)]
        pattern: String,
        /// The folder or file to search.
        #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
        path: String,
        /// Search only the files that match this glob.
        #[bounds(min_len = 1, max_len = 200, example = "*.rs")]
        glob: Option<String>,
        /// Read the pattern as a regular expression.
        #[bounds(default = false)]
        regex: bool,
        /// Match in any letter case.
        #[bounds(default = false)]
        ignore_case: bool,
        /// Also search .git and what ignore files exclude.
        #[bounds(default = false)]
        include_ignored: bool,
        window: Window,
        context: Context,
    ) -> Result<Page<Hit>, Failure> {
        let mut scanner = Scanner::new(&pattern, regex, ignore_case)?;
        let glob = glob.as_deref().map(walk::glob).transpose()?;
        let start = Start::of(&window)?;
        let mut walk = Walk::new(&self.0, &path, Reach::tree(include_ignored), &start.names)?;
        let mut pager = Pager::new(&window);
        'walk: while let Some(entry) = walk.next(&context)? {
            let is_wanted = glob.as_ref().is_none_or(|glob| walk.matches(glob, &entry));
            let from = start.place_in(&entry.path);
            for (place, hit) in self.steps(&entry, is_wanted, &mut scanner, from) {
                context.check_cancelled()?;
                if !pager.offer(&entry.path, place, hit) {
                    break 'walk;
                }
            }
        }
        let remark = walk.remark(pager.found_nothing());
        let page = pager.finish("No line matches. Try less text, ignore_case or regex.", remark);
        if page.items().iter().any(|hit| matches!(hit, Hit::Gap { .. })) {
            return Ok(page.cut("the items with not_searched may hold more matches"));
        }
        Ok(page)
    }

    /// At least one step for every entry, as the pager can pause only at a step.
    fn steps(
        &self,
        entry: &Entry,
        is_wanted: bool,
        scanner: &mut Scanner,
        from: Place,
    ) -> impl Iterator<Item = (Place, Option<Hit>)> {
        let file = match &entry.problem {
            Some(problem) => Err(problem.clone()),
            None if !is_wanted || entry.file_type.is_dir() => Ok(None),
            None if entry.file_type.is_symlink() => {
                Err("a link; give it as path to follow it".into())
            }
            None => self.0.open_file(&entry.path).map(Some).map_err(|error| reason(&error)),
        };
        let mut next = Some(from);
        std::iter::from_fn(move || {
            let place = next.take()?;
            let step = match &file {
                Ok(Some(file)) => scanner.step(file, place).map_err(|error| reason(&error)),
                Ok(None) => Ok(Step::default()),
                Err(problem) => Err(problem.clone()),
            };
            let path = || entry.path.display().to_string();
            let hit = match step {
                Ok(step) => {
                    next = step.next;
                    step.finding.map(|finding| Hit::new(path(), finding))
                }
                Err(not_searched) => Some(Hit::Gap { path: path(), not_searched }),
            };
            Some((place, hit))
        })
    }
}

impl Hit {
    fn new(path: String, finding: Finding) -> Self {
        let not_searched = match finding {
            Finding::Line { line, offset, text } => return Self::Line { path, line, offset, text },
            Finding::Binary { offset } => return Self::Binary { path, offset, binary: true },
            Finding::LongLine(line) => {
                format!("line {line} is too long for matches of over {LONGEST_SURE_MATCH} bytes")
            }
            Finding::Utf16 => "it is UTF-16, not UTF-8".into(),
        };
        Self::Gap { path, not_searched }
    }
}
