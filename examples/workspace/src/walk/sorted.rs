//! The entries of a folder of any size, in order, in bounded memory.
//!
//! Sorting needs all names at once. So each pass over the folder keeps only the next few thousand,
//! and a larger folder is read again for the rest.

use std::ffi::OsString;
use std::io;
use std::ops::{Bound, RangeBounds};
use std::path::{Path, PathBuf};

use cap_std::fs::FileType;

use crate::root::{Root, or_dot};

const NAMES_PER_PASS: usize = 8192;

pub(super) struct Sorted {
    folder: PathBuf,
    /// Last name first.
    ready: Vec<(OsString, FileType)>,
    /// Where the next pass starts, if one is needed.
    rest: Option<Bound<Vec<u8>>>,
}

impl Sorted {
    /// The entries whose name is `from` or later.
    pub(super) fn open(root: &Root, folder: &Path, from: Vec<u8>) -> io::Result<Self> {
        let mut sorted = Self { folder: folder.to_owned(), ready: Vec::new(), rest: None };
        sorted.read(root, Bound::Included(from)).map(|()| sorted)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn next(&mut self, root: &Root) -> io::Result<Option<(OsString, FileType)>> {
        if let Some(from) = self.rest.take_if(|_| self.ready.is_empty()) {
            self.read(root, from)?;
        }
        Ok(self.ready.pop())
    }

    fn read(&mut self, root: &Root, from: Bound<Vec<u8>>) -> io::Result<()> {
        let mut until = Bound::Unbounded;
        for entry in root.dir().read_dir(or_dot(&self.folder))? {
            let entry = entry?;
            let name = entry.file_name();
            let wanted = (from.as_ref().map(Vec::as_slice), until.as_ref().map(Vec::as_slice));
            if !RangeBounds::<[u8]>::contains(&wanted, name.as_encoded_bytes()) {
                continue;
            }
            // Some file systems do not give the type with the name.
            let file_type = match entry.file_type()? {
                unknown if unknown == FileType::unknown() => {
                    entry.metadata().map_or(unknown, |metadata| metadata.file_type())
                }
                known => known,
            };
            self.ready.push((name, file_type));
            if self.ready.len() == 2 * NAMES_PER_PASS {
                let (_, (first_left, _), _) =
                    self.ready.select_nth_unstable_by(NAMES_PER_PASS, |a, b| a.0.cmp(&b.0));
                until = Bound::Excluded(first_left.as_encoded_bytes().to_vec());
                self.ready.truncate(NAMES_PER_PASS);
            }
        }
        self.ready.sort_unstable_by(|a, b| b.0.cmp(&a.0));
        if let Bound::Excluded(first_left) = until {
            self.rest = Some(Bound::Included(first_left));
        }
        Ok(())
    }
}
