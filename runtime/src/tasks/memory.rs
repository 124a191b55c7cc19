//! Tasks in this process.

use std::collections::{BTreeSet, HashMap};
use std::future::ready;
use std::sync::Mutex;
use std::time::Instant;

use super::key::Key;
use super::store::{Lease, Record, Reservation, Store, Stored, Terms};
use crate::lock;

pub(super) struct Memory {
    terms: Terms,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    tasks: HashMap<String, Task>,
    joinable: HashMap<Key, String>,
    /// When each finished task ended.
    finished: BTreeSet<(Instant, String)>,
}

struct Task {
    record: Record,
    key: Option<Key>,
    ended: Option<Instant>,
    is_shared: bool,
}

impl Memory {
    pub(super) fn new(terms: Terms) -> Self {
        Self { terms, state: Mutex::default() }
    }

    fn with<T: Send + 'static>(&self, act: impl FnOnce(&mut State) -> T) -> Stored<'static, T> {
        let mut state = lock(&self.state);
        while let Some((_, id)) =
            state.finished.first().filter(|(ended, _)| ended.elapsed() >= self.terms.retention)
        {
            let id = id.clone();
            state.remove(&id);
        }
        Box::pin(ready(Ok(act(&mut state))))
    }
}

impl State {
    fn finish(&mut self, record: &Record) {
        if let Some(task) = self.tasks.get_mut(&record.id) {
            task.record = record.clone();
            self.finished.insert((*task.ended.insert(Instant::now()), record.id.clone()));
        }
    }

    fn deliver(&mut self, id: &str, forget: bool) {
        match self.tasks.get(id) {
            Some(task) if forget && !task.is_shared => self.remove(id),
            _ => self.stop_joining(id),
        }
    }

    fn stop_joining(&mut self, id: &str) {
        if let Some(key) = self.tasks.get_mut(id).and_then(|task| task.key.take()) {
            self.joinable.remove(&key);
        }
    }

    fn remove(&mut self, id: &str) {
        self.stop_joining(id);
        if let Some(Task { ended: Some(ended), record, .. }) = self.tasks.remove(id) {
            self.finished.remove(&(ended, record.id));
        }
    }
}

impl Store for Memory {
    fn reserve<'a>(
        &'a self,
        record: &'a mut Record,
        key: Option<&'a str>,
    ) -> Stored<'a, Reservation> {
        let key = key.map(Key::of);
        self.with(|state| {
            if let Some(task) = key.and_then(|key| state.tasks.get_mut(state.joinable.get(&key)?)) {
                if task.ended.is_none_or(|ended| ended.elapsed() < self.terms.join_window) {
                    task.is_shared = true;
                    return Reservation::Joined(Box::new(task.record.clone()));
                }
                let id = task.record.id.clone();
                state.stop_joining(&id);
            }
            if state.tasks.len() >= self.terms.capacity {
                return Reservation::Full;
            }
            state.joinable.extend(key.map(|key| (key, record.id.clone())));
            let task = Task { record: record.clone(), key, ended: None, is_shared: false };
            state.tasks.insert(record.id.clone(), task);
            Reservation::New
        })
    }

    fn get<'a>(&'a self, id: &'a str) -> Stored<'a, Option<Record>> {
        self.with(|state| state.tasks.get(id).map(|task| task.record.clone()))
    }

    fn finish<'a>(&'a self, record: &'a Record) -> Stored<'a, bool> {
        self.with(|state| {
            state.finish(record);
            true
        })
    }

    fn delivered<'a>(&'a self, id: &'a str, forget: bool) -> Stored<'a, ()> {
        self.with(|state| state.deliver(id, forget))
    }

    fn withdraw<'a>(&'a self, record: &'a Record) -> Stored<'a, ()> {
        self.with(|state| {
            state.finish(record);
            state.deliver(&record.id, true);
        })
    }

    fn renew<'a>(&'a self, record: &'a Record) -> Stored<'a, Lease> {
        self.with(|state| match state.tasks.get(&record.id) {
            Some(task) if task.record.is_stopping => Lease::CancelRequested,
            _ => Lease::Held,
        })
    }

    fn request_cancel<'a>(&'a self, id: &'a str) -> Stored<'a, ()> {
        self.with(|state| {
            if let Some(task) = state.tasks.get_mut(id) {
                task.record.is_stopping = true;
            }
        })
    }
}
