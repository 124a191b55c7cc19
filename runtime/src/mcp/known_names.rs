//! The names that a wrapped handler has given as those of its tools.
//!
//! Only these are labels. A handler may answer a call of any name, so that proves nothing.

use std::collections::HashSet;
use std::sync::{Arc, RwLock};

use crate::sync::{read, write};

const MAX_NAMES: usize = 1_000;

/// The longest name that the protocol allows.
const MAX_NAME: usize = 128;

#[derive(Clone, Default)]
pub(super) struct KnownNames(Arc<RwLock<HashSet<Arc<str>>>>);

impl KnownNames {
    pub(super) fn get(&self, name: &str) -> Option<Arc<str>> {
        read(&self.0).get(name).cloned()
    }

    /// Adds `name`, if there is room for it.
    pub(super) fn add(&self, name: &str) {
        let mut names = write(&self.0);
        if names.len() < MAX_NAMES && name.len() <= MAX_NAME && !names.contains(name) {
            names.insert(name.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_names_nor_their_length_grow_without_bound() {
        let names = KnownNames::default();
        let long = "x".repeat(MAX_NAME + 1);
        names.add(&long);
        (0..=MAX_NAMES).for_each(|number| names.add(&number.to_string()));
        assert_eq!(names.get("999").as_deref(), Some("999"));
        assert_eq!(names.get("1000"), None);
        assert_eq!(names.get(&long), None);
    }
}
