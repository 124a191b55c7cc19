//! Atomic writes: a new file is filled beside the old one, and then renamed over it.

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, File, Permissions};
use cap_tempfile::TempFile;
use failure_first::{Code, Context, Failure};

use crate::problem::{At, unless_regular};
use crate::root::{Root, or_dot};

/// The place of a file that is about to be written.
pub(crate) struct Draft<'a> {
    path: &'a str,
    folder: Dir,
    name: OsString,
    /// Of the file that is there now.
    permissions: Option<Permissions>,
}

impl<'a> Draft<'a> {
    /// Makes any folders that are missing. For a link, the place is that of its target.
    pub(crate) fn new(root: &Root, path: &'a str) -> Result<Self, Failure> {
        let target: PathBuf = match root.resolve(path) {
            Err(failure) if failure.code() == Code::ExecNotFound => root.relative(path)?.into(),
            resolved => resolved?,
        };
        let (Some(parent), Some(name), false) =
            (target.parent(), target.file_name(), names_a_folder(path))
        else {
            return Err(io::Error::from(ErrorKind::IsADirectory)).at(path);
        };
        root.dir().create_dir_all(parent).at(path)?;
        let folder = root.dir().open_dir(or_dot(parent)).at(path)?;
        let permissions = permissions(&folder, Path::new(name), path)?;
        Ok(Self { path, folder, name: name.to_owned(), permissions })
    }

    pub(crate) fn is_new(&self) -> bool {
        self.permissions.is_none()
    }

    /// Puts what `fill` writes in the file's place. If that fails, or the call is told to stop, the
    /// file stays as it was.
    pub(crate) fn write<T>(
        self,
        context: &Context,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Self { path, folder, name, permissions } = self;
        let temporary = TempFile::new(&folder).at(path)?;
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions).at(path)?;
        }
        let mut sink = BufWriter::new(temporary.as_file());
        let filled = fill(&mut sink)?;
        sink.flush().at(path)?;
        drop(sink);
        // Without this, a power cut could leave the new name on an empty file.
        temporary.as_file().sync_all().at(path)?;
        context.check_cancelled()?;
        temporary.replace(name).at(path).map(|()| filled)
    }
}

/// `Path` overlooks a final slash or dot.
fn names_a_folder(path: &str) -> bool {
    matches!(path.rsplit(std::path::is_separator).next(), Some("" | "." | ".."))
}

fn permissions(folder: &Dir, name: &Path, path: &str) -> Result<Option<Permissions>, Failure> {
    let metadata = match folder.symlink_metadata(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        metadata => metadata.at(path)?,
    };
    if metadata.is_symlink() {
        return Err(Failure::rejected(
            format!("{path:?} is a link to a file that does not exist"),
            "Delete the link first, or write to another path.",
        ));
    }
    unless_regular(&metadata).at(path)?;
    // A rename needs no right to the file itself, so it would get round this.
    if metadata.permissions().readonly() {
        return Err(Failure::denied(
            format!("{path:?} is marked read-only"),
            "Ask the user to make it writable, or write to another path.",
        ));
    }
    Ok(Some(metadata.permissions()))
}
