//! Deletes a tree. Unlike `remove_dir_all`, it stops when the call is told to.

use std::ffi::{OsStr, OsString};
use std::io;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, ReadDir};
use failure_first::{Context, Failure};

use crate::problem::reason;

struct Folder {
    name: OsString,
    dir: Dir,
    entries: ReadDir,
}

impl Folder {
    fn open(parent: &Dir, name: OsString) -> io::Result<Self> {
        let dir = parent.open_dir_nofollow(&name)?;
        Ok(Self { name, entries: dir.entries()?, dir })
    }
}

/// Deletes the folder `name` in `parent`, which the caller knows as `path`.
pub(crate) fn remove_tree(
    parent: &Dir,
    name: &OsStr,
    path: &str,
    context: &Context,
) -> Result<(), Failure> {
    let failed = |error| {
        Failure::rejected(
            format!("{path:?} could not be deleted whole: {}", reason(&error)),
            "See what is left with list_directory.",
        )
    };
    let mut open = vec![Folder::open(parent, name.to_owned()).map_err(failed)?];
    while let Some(folder) = open.pop() {
        context.check_cancelled()?;
        step(folder, &mut open, parent).map_err(failed)?;
    }
    Ok(())
}

/// Deletes or enters the next entry of `folder` or, if it has none left, deletes the folder.
fn step(mut folder: Folder, open: &mut Vec<Folder>, top: &Dir) -> io::Result<()> {
    let Some(entry) = folder.entries.next() else {
        let Folder { name, dir, entries } = folder;
        // Windows will not delete a folder that is open.
        drop((dir, entries));
        return open.last().map_or(top, |parent| &parent.dir).remove_dir(name);
    };
    let name = entry?.file_name();
    if folder.dir.symlink_metadata(&name)?.is_dir() {
        let inner = Folder::open(&folder.dir, name)?;
        open.extend([folder, inner]);
    } else {
        folder.dir.remove_file_or_symlink(name)?;
        open.push(folder);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_call_deletes_no_more() {
        let scratch = cap_tempfile::tempdir(cap_std::ambient_authority()).unwrap();
        scratch.create_dir_all("a/b/c").unwrap();
        scratch.write("a/b/file", "").unwrap();
        let cancelled = Context::default();
        cancelled.cancel();
        assert!(remove_tree(&scratch, "a".as_ref(), "a", &cancelled).is_err());
        assert!(scratch.exists("a/b/file"));

        remove_tree(&scratch, "a".as_ref(), "a", &Context::default()).unwrap();
        assert!(!scratch.exists("a"));
    }
}
