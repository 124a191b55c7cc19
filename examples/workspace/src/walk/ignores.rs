//! The ignore files that apply at one point of a walk.
//!
//! The `ignore` crate matches the patterns. Its own walker is not used, because it opens paths
//! without the root's handle, and sorts a folder by holding all of it.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::problem::reason;
use crate::root::Root;

/// A later file overrides an earlier one.
const FILES: [&str; 3] = [".git/info/exclude", ".gitignore", ".ignore"];
const MAX_FILE: u64 = 256 * 1024;

#[derive(Default)]
pub(super) struct Ignores {
    /// One for each folder from the root down.
    folders: Vec<Gitignore>,
    /// The first thing that kept a pattern from applying.
    pub trouble: Option<String>,
}

impl Ignores {
    pub(super) fn enter(&mut self, root: &Root, folder: &Path) {
        let mut builder = GitignoreBuilder::new(".");
        for path in FILES.map(|name| folder.join(name)) {
            let text = read(root, &path).unwrap_or_else(|error| {
                self.note(&path, &reason(&error));
                String::new()
            });
            for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
                if builder.add_line(None, line).is_err() {
                    self.note(&path, &format!("line {number} is not a valid pattern"));
                }
            }
        }
        let patterns = builder.build().unwrap_or_else(|_| {
            self.note(folder, "the patterns are too complex");
            Gitignore::empty()
        });
        self.folders.push(patterns);
    }

    pub(super) fn leave(&mut self) {
        self.folders.pop();
    }

    /// The nearest folder with a pattern for `path` decides.
    pub(super) fn exclude(&self, path: &Path, is_dir: bool) -> bool {
        let verdicts = self.folders.iter().rev().zip(path.ancestors().skip(1));
        let verdict = verdicts
            .filter(|(patterns, _)| !patterns.is_empty())
            .map(|(patterns, folder)| {
                patterns.matched(path.strip_prefix(folder).unwrap_or(path), is_dir)
            })
            .find(|verdict| !verdict.is_none());
        path.ends_with(".git") || verdict.is_some_and(|verdict| verdict.is_ignore())
    }

    fn note(&mut self, path: &Path, trouble: &str) {
        self.trouble.get_or_insert_with(|| {
            format!("Not all ignore patterns of {path:?} apply: {trouble}.")
        });
    }
}

fn read(root: &Root, path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    match root.open_file(path) {
        Ok(file) => _ = file.take(MAX_FILE + 1).read_to_end(&mut bytes)?,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
        Err(error) => return Err(error),
    }
    if bytes.len() as u64 > MAX_FILE {
        return Err(io::Error::other(format!("it has over {MAX_FILE} bytes")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
