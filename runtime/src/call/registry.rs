//! Tools, prompts or resources by name, each of which can be disabled.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::contract::Failure;
use crate::error::Error;

/// It keeps the order in which things were added.
pub(crate) struct Registry<T> {
    /// What the things are called in an error, such as `"tool"`.
    kind: &'static str,
    items: IndexMap<String, Arc<T>>,
    /// Why each is disabled. The name may be that of something in a wrapped handler.
    disabled: HashMap<String, Failure>,
}

impl<T> Registry<T> {
    pub(crate) fn new(kind: &'static str) -> Self {
        Self { kind, items: IndexMap::new(), disabled: HashMap::new() }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Arc<T>> {
        self.items.get(name)
    }

    pub(super) fn get_mut(&mut self, name: &str) -> Option<&mut Arc<T>> {
        self.items.get_mut(name)
    }

    pub(crate) fn why_disabled(&self, name: &str) -> Option<&Failure> {
        self.disabled.get(name)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Arc<T>> {
        self.items.values()
    }

    pub(crate) fn enabled(&self) -> impl Iterator<Item = &Arc<T>> {
        let enabled = self.items.iter().filter(|(name, _)| !self.disabled.contains_key(*name));
        enabled.map(|(_, item)| item)
    }

    /// Whether something of this name in a wrapped handler is not to be listed.
    pub(crate) fn masks(&self, name: &str) -> bool {
        self.items.contains_key(name) || self.disabled.contains_key(name)
    }

    pub(crate) fn add(&mut self, name: String, item: T) -> Result<(), Error> {
        if self.items.contains_key(&name) {
            let kind = self.kind;
            return Err(Error::new(format_args!(
                "the server has a {kind} {name:?} already: remove that one first"
            )));
        }
        self.items.insert(name, Arc::new(item));
        Ok(())
    }

    pub(crate) fn remove(&mut self, name: &str) -> Result<(), Error> {
        self.items.shift_remove(name).ok_or_else(|| not_there(self.kind, name))?;
        self.disabled.remove(name);
        Ok(())
    }

    /// Disables something with `Some(why)`, or enables it with `None`.
    ///
    /// `may_be_foreign` lets an unknown name pass. A wrapped handler may have anything, and can be
    /// asked only during a request.
    pub(crate) fn set_disabled(
        &mut self,
        name: &str,
        why: Option<Failure>,
        may_be_foreign: bool,
    ) -> Result<(), Error> {
        if !may_be_foreign && !self.masks(name) {
            return Err(not_there(self.kind, name));
        }
        match why {
            Some(why) => self.disabled.insert(name.to_owned(), why),
            None => self.disabled.remove(name),
        };
        Ok(())
    }
}

pub(super) fn not_there(kind: &str, name: &str) -> Error {
    Error::new(format_args!(
        "the server has no {kind} {name:?}: check the spelling, and any prefix"
    ))
}
