//! Listing folders, and finding files by name.

use std::sync::Arc;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::pager::{Pager, Start};
use crate::problem::{At, reason};
use crate::root::{MAX_PATH, Root, or_dot};
use crate::scan::Place;
use crate::walk::{self, Entry, Reach, Walk};

pub(crate) struct Browser(pub Arc<Root>);

#[derive(Serialize, JsonSchema)]
struct Listed {
    path: String,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    File,
    Folder,
    Link,
    Other,
}

#[toolbox]
impl Browser {
    /// Lists all that one folder holds, by name, with the size of each file.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "30s"),
        truncate(max_items = 200, default_items = 100, max_bytes = 8_000, paging = cursor)
    )]
    fn list_directory(
        &self,
        /// The folder.
        #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
        path: String,
        window: Window,
        context: Context,
    ) -> Result<Page<Listed>, Failure> {
        let folder = self.0.resolve_folder(&path)?;
        let mut walk = Walk::new(&self.0, &path, Reach::Folder, &Start::of(&window)?.names)?;
        let mut pager = Pager::new(&window);
        while let Some(entry) = walk.next(&context)?
            && pager.offer(&entry.path, Place::default(), Some(self.describe(&entry)))
        {}
        let page = pager.finish("The folder is empty.", None);
        // Counting takes another pass over the folder, so only the first page does it.
        Ok(match window.cursor() {
            None => page.total(self.0.dir().read_dir(or_dot(&folder)).at(&path)?.count() as u64),
            Some(_) => page,
        })
    }

    /// Finds files and folders by name, at any depth. Honours .gitignore and follows no links.
    #[failure_first_tool(
        effect(read_only, closed_world),
        timeout(cancel, after = "30s"),
        truncate(max_items = 200, default_items = 100, max_bytes = 8_000, paging = cursor)
    )]
    fn find_files(
        &self,
        /// A glob for the name or, if it has a slash, for the path.
        #[bounds(min_len = 1, max_len = 200, example = "*.rs")]
        glob: String,
        /// The folder to look under.
        #[bounds(min_len = 1, max_len = MAX_PATH, default = ".")]
        path: String,
        /// Also look in .git and in what ignore files exclude.
        #[bounds(default = false)]
        include_ignored: bool,
        window: Window,
        context: Context,
    ) -> Result<Page<Listed>, Failure> {
        let glob = walk::glob(&glob)?;
        let start = Start::of(&window)?;
        let mut walk = Walk::new(&self.0, &path, Reach::tree(include_ignored), &start.names)?;
        let mut pager = Pager::new(&window);
        let mut has_gap = false;
        while let Some(entry) = walk.next(&context)? {
            let is_wanted = entry.problem.is_some() || walk.matches(&glob, &entry);
            let found = is_wanted.then(|| self.describe(&entry));
            if !pager.offer(&entry.path, Place::default(), found) {
                break;
            }
            has_gap |= entry.problem.is_some();
        }
        let remark = walk.remark(pager.found_nothing());
        let page = pager.finish("Nothing matches. Try a wider glob, such as *name*.", remark);
        Ok(if has_gap { page.cut("the folders with a problem could not be opened") } else { page })
    }

    fn describe(&self, Entry { path, file_type, problem }: &Entry) -> Listed {
        let kind = match file_type {
            _ if file_type.is_file() => Kind::File,
            _ if file_type.is_dir() => Kind::Folder,
            _ if file_type.is_symlink() => Kind::Link,
            _ => Kind::Other,
        };
        let mut problem = problem.clone();
        if path.to_str().is_none() {
            problem.get_or_insert("its name is not UTF-8, so no tool can be given it".into());
        }
        let metadata = (kind == Kind::File).then(|| self.0.dir().symlink_metadata(path));
        let metadata = metadata.transpose().unwrap_or_else(|error| {
            problem = Some(reason(&error));
            None
        });
        let bytes = metadata.map(|metadata| metadata.len());
        Listed { path: path.display().to_string(), kind, bytes, problem }
    }
}
