//! The one folder that the file tools can reach.
//!
//! Every path is resolved from a handle on the root by cap-std, which refuses to leave it in the
//! same step that opens the file. There is no moment at which a link could be swapped in.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use cap_fs_ext::OpenOptionsSyncExt;
use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, OpenOptions};
use failure_first::Failure;

use crate::problem::{self, At};

/// The longest path that a tool takes, in characters.
pub(crate) const MAX_PATH: usize = 1024;

pub(crate) struct Root {
    dir: Dir,
    path: PathBuf,
    /// As the user named it, which may be through a link.
    alias: PathBuf,
}

impl Root {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(path, ambient_authority())?;
        Ok(Self { dir, path: path.canonicalize()?, alias: std::path::absolute(path)? })
    }

    pub(crate) fn dir(&self) -> &Dir {
        &self.dir
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The caller's path, from the root. Confinement does not rest on this: it lets an absolute
    /// path inside the root work, and refuses a plain escape before any folder is made for it.
    pub(crate) fn relative<'a>(&self, path: &'a str) -> Result<&'a Path, Failure> {
        let given = Path::new(path);
        let inside =
            [&self.path, &self.alias].iter().find_map(|root| given.strip_prefix(root).ok());
        let relative = inside.unwrap_or(given);
        let depth = relative.components().try_fold(0_usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
        depth.map(|_| or_dot(relative)).ok_or_else(|| problem::outside(path))
    }

    /// The caller's path with every link resolved. It is empty for the root itself.
    pub(crate) fn resolve(&self, path: &str) -> Result<PathBuf, Failure> {
        let resolved = self.dir.canonicalize(self.relative(path)?).at(path)?;
        Ok(resolved.components().filter(|part| *part != Component::CurDir).collect())
    }

    /// Opens a regular file to read.
    pub(crate) fn open_file(&self, path: &Path) -> io::Result<File> {
        // Opening a named pipe would otherwise wait for a writer.
        let file = self.dir.open_with(path, OpenOptions::new().read(true).nonblock(true))?;
        problem::unless_regular(&file.metadata()?).map(|()| file)
    }

    /// Like [`resolve`](Self::resolve), for a path that must be a folder.
    pub(crate) fn resolve_folder(&self, path: &str) -> Result<PathBuf, Failure> {
        let folder = self.resolve(path)?;
        if self.dir.metadata(or_dot(&folder)).at(path)?.is_dir() {
            Ok(folder)
        } else {
            Err(io::Error::from(ErrorKind::NotADirectory)).at(path)
        }
    }
}

/// The empty path joins well, but no system call takes it.
pub(crate) fn or_dot(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
