//! A walk over a tree in a fixed order, which can start again from any entry.

mod ignores;
mod sorted;

use std::path::{Path, PathBuf};

use cap_std::fs::FileType;
use failure_first::{Context, Failure};
use globset::{GlobBuilder, GlobMatcher};

use self::ignores::Ignores;
use self::sorted::Sorted;
use crate::problem::{At, reason};
use crate::root::{Root, or_dot};

pub(crate) struct Entry {
    /// From the root.
    pub path: PathBuf,
    pub file_type: FileType,
    /// Why the walk could not go into this folder.
    pub problem: Option<String>,
}

/// Which entries a walk goes through.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Folder,
    Tree,
    UnignoredTree,
}

impl Reach {
    pub(crate) fn tree(include_ignored: bool) -> Self {
        if include_ignored { Self::Tree } else { Self::UnignoredTree }
    }
}

/// Gives each folder before what it holds, and names in byte order. It follows no links.
pub(crate) struct Walk<'a> {
    root: &'a Root,
    reach: Reach,
    start: PathBuf,
    /// The start, if that is not a folder.
    lone: Option<Entry>,
    open: Vec<Sorted>,
    /// The names that lead from the start to the first entry wanted, until that is reached.
    resume: Vec<Vec<u8>>,
    ignores: Ignores,
    ignored: u64,
}

impl<'a> Walk<'a> {
    /// Walks `path` from the entry at `from` on, or from the next one if that is gone.
    pub(crate) fn new(
        root: &'a Root,
        path: &str,
        reach: Reach,
        from: &[Vec<u8>],
    ) -> Result<Self, Failure> {
        let start = root.resolve(path)?;
        let file_type = root.dir().metadata(or_dot(&start)).at(path)?.file_type();
        let mut walk = Self {
            root,
            reach,
            start: start.clone(),
            lone: None,
            open: Vec::new(),
            resume: from.iter().skip(start.components().count()).cloned().collect(),
            ignores: Ignores::default(),
            ignored: 0,
        };
        if !file_type.is_dir() {
            walk.lone = Some(Entry { path: start, file_type, problem: None });
            return Ok(walk);
        }
        if reach == Reach::UnignoredTree {
            let above: Vec<_> = start.ancestors().skip(1).collect();
            above.iter().rev().for_each(|folder| walk.ignores.enter(root, folder));
        }
        walk.enter(&start).at(path)?;
        Ok(walk)
    }

    pub(crate) fn next(&mut self, context: &Context) -> Result<Option<Entry>, Failure> {
        while let Some(folder) = self.open.last_mut() {
            context.check_cancelled()?;
            let next = folder.next(self.root).at(&folder.folder().to_string_lossy())?;
            let Some((name, file_type)) = next else {
                self.open.pop();
                self.ignores.leave();
                self.resume.clear();
                continue;
            };
            let path = folder.folder().join(&name);
            let depth = self.open.len();
            if self.resume.get(depth - 1).is_none_or(|next| next != name.as_encoded_bytes()) {
                self.resume.clear();
            }
            if self.reach == Reach::UnignoredTree && self.ignores.exclude(&path, file_type.is_dir())
            {
                self.ignored += 1;
                continue;
            }
            let goes_in = file_type.is_dir() && self.reach != Reach::Folder;
            let problem = goes_in.then(|| self.enter(&path).err()).flatten().map(|e| reason(&e));
            let was_given = self.resume.len() > depth;
            if !was_given || problem.is_some() {
                return Ok(Some(Entry { path, file_type, problem }));
            }
        }
        Ok(self.lone.take())
    }

    fn enter(&mut self, folder: &Path) -> std::io::Result<()> {
        let from = self.resume.get(self.open.len()).cloned().unwrap_or_default();
        self.open.push(Sorted::open(self.root, folder, from)?);
        if self.reach == Reach::UnignoredTree {
            self.ignores.enter(self.root, folder);
        }
        Ok(())
    }

    /// Whether `glob` matches the entry's path, from the root or from the start of the walk.
    pub(crate) fn matches(&self, glob: &GlobMatcher, entry: &Entry) -> bool {
        glob.is_match(&entry.path)
            || entry.path.strip_prefix(&self.start).is_ok_and(|path| glob.is_match(path))
    }

    /// What the caller should know about ignore files, given whether it has found anything.
    pub(crate) fn remark(&self, found_nothing: bool) -> Option<String> {
        self.ignores.trouble.clone().or_else(|| {
            (found_nothing && self.ignored > 0).then(|| {
                format!("Ignored paths were left out ({}); try include_ignored.", self.ignored)
            })
        })
    }
}

/// As in an ignore file, a glob without a slash matches a name at any depth.
pub(crate) fn glob(glob: &str) -> Result<GlobMatcher, Failure> {
    let anywhere = if glob.contains('/') { "" } else { "**/" };
    let pattern = format!("{anywhere}{}", glob.trim_start_matches("./").trim_start_matches('/'));
    match GlobBuilder::new(&pattern).literal_separator(true).build() {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(error) => Err(Failure::invalid(
            "glob",
            error.kind().to_string(),
            "Send a glob such as *.rs or src/**/*.{js,ts}.",
        )),
    }
}
