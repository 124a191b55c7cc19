//! The list of the types that derive `ToolFailure`, by which `?` finds one behind a `dyn Error`.
//!
//! The derive adds its type before `main` starts, from a constructor that the loader runs. So
//! nothing here allocates, and the list is made of the statics themselves.

use std::sync::OnceLock;
use std::{iter, ptr};

use super::Classifier;

static FIRST: OnceLock<&'static Registration> = OnceLock::new();

/// One type's place in the list.
pub struct Registration {
    classifier: Classifier,
    next: OnceLock<&'static Registration>,
}

impl Registration {
    pub const fn new(classifier: Classifier) -> Self {
        Self { classifier, next: OnceLock::new() }
    }

    /// Adds it at the end of the list, unless it is there already.
    pub fn register(&'static self) {
        let mut link = &FIRST;
        loop {
            let linked = *link.get_or_init(|| self);
            if ptr::eq(linked, self) {
                return;
            }
            link = &linked.next;
        }
    }
}

pub(super) fn classifiers() -> impl Iterator<Item = &'static Classifier> {
    let registrations = iter::successors(FIRST.get(), |registration| registration.next.get());
    registrations.map(|registration| &registration.classifier)
}
