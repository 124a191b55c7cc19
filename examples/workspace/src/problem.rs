//! What the file system refused, in words that name the path and the way out.

use std::io::{self, ErrorKind};

use cap_std::fs::Metadata;
use failure_first::Failure;

/// Names the path that an operation was for. A bare `?` would give the class, but not the path.
pub(crate) trait At<T> {
    fn at(self, path: &str) -> Result<T, Failure>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &str) -> Result<T, Failure> {
        self.map_err(|error| explain(&error, path))
    }
}

fn explain(error: &io::Error, path: &str) -> Failure {
    let rejected = |what: &str, remedy| Failure::rejected(format!("{path:?} {what}"), remedy);
    match error.kind() {
        // cap-std makes this error itself, so it has no code from the system.
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => outside(path),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Failure::denied(
            format!("the system refuses access to {path:?}: {}", error.kind()),
            "Ask the user for access, or use another path.",
        ),
        ErrorKind::NotFound => Failure::not_found(
            format!("{path:?} does not exist"),
            "Look for it with list_directory or find_files.",
        ),
        ErrorKind::IsADirectory => {
            rejected("is a folder", "Name a file in it; list_directory shows them.")
        }
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => {
            rejected("has a file where a folder is needed", "Check each part with list_directory.")
        }
        ErrorKind::DirectoryNotEmpty => rejected(
            "is a folder that is not empty",
            "Set recursive to true to delete it with all that it holds.",
        ),
        ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            rejected("is not a valid path", "Use shorter names, without control characters.")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Failure::unavailable(
            format!("there is no room on the disk for {path:?}"),
            "Free some space, then retry.",
        ),
        _ => rejected(
            &format!("cannot be used: {}", reason(error)),
            "See what it is with list_directory, or use another path.",
        ),
    }
}

pub(crate) fn outside(path: &str) -> Failure {
    Failure::denied(
        format!("{path:?} leads outside the root, or through a link with an absolute target"),
        "Use a path inside the root, relative to it.",
    )
}

/// The system's words without its error number.
pub(crate) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub(crate) fn unless_regular(metadata: &Metadata) -> io::Result<()> {
    match metadata {
        _ if metadata.is_file() => Ok(()),
        _ if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is a pipe, a socket or a device")),
    }
}
