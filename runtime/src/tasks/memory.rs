//! Tasks in this process.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::future::ready;
use std::sync::Mutex;
use std::time::Instant;

use super::results::{MemoryResults, ResultStore};
use super::store::{AfterDelivery, Lease, Reservation, Settings, Store, StoreFuture};
use super::{Record, wording};
use crate::contract::Failure;
use crate::sync::lock;
use crate::work::{CallIdentity, CallKey};

pub(super) struct Memory {
    settings: Settings,
    state: Mutex<State>,
    results: MemoryResults,
}

#[derive(Default)]
struct State {
    tasks: HashMap<String, Task>,
    joinable: HashMap<CallKey, String>,
    /// When each finished task ended.
    finished: BTreeSet<(Instant, String)>,
    /// Those of them whose reply a caller has.
    fetched: BTreeSet<(Instant, String)>,
    /// The other tasks, running or finished, by owner.
    held: HashMap<String, HashSet<String>>,
}

struct Task {
    record: Record,
    key: Option<CallKey>,
    ended: Option<Instant>,
    /// Whether a retry has joined it.
    is_shared: bool,
}

impl Memory {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, state: Mutex::default(), results: MemoryResults::new(settings) }
    }

    /// Drops the tasks that have expired, and then runs `act`.
    fn with<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut State) -> T,
    ) -> StoreFuture<'static, T> {
        let mut state = lock(&self.state);
        while let Some((ended, id)) = state.finished.first()
            && ended.elapsed() >= self.settings.retention
        {
            let id = id.clone();
            state.remove(&id);
        }
        Box::pin(ready(Ok(act(&mut state))))
    }

    /// Frees a slot for a task of `owner`'s, if there is none.
    fn make_room(
        &self,
        state: &mut State,
        owner: &str,
        share: Option<usize>,
    ) -> Result<(), Failure> {
        let until_expiry = |ended: Instant| self.settings.retention.saturating_sub(ended.elapsed());
        let held = state.held.get(owner);
        if let Some(share) = share
            && held.map_or(0, HashSet::len) >= share
        {
            let ends = held.into_iter().flatten().filter_map(|id| state.tasks.get(id)?.ended);
            return Err(wording::too_many_own_tasks(share, ends.min().map(until_expiry)));
        }
        if state.tasks.len() >= self.settings.capacity {
            let Some((_, oldest)) = state.fetched.first().cloned() else {
                let wait = state.finished.first().map(|(ended, _)| until_expiry(*ended));
                return Err(wording::too_many_tasks(self.settings.capacity, wait));
            };
            state.remove(&oldest);
        }
        Ok(())
    }
}

impl State {
    fn finish(&mut self, record: &Record) {
        if let Some(task) = self.tasks.get_mut(&record.id) {
            task.record = record.clone();
            let now = Instant::now();
            task.ended = Some(now);
            self.finished.insert((now, record.id.clone()));
        }
    }

    /// Ends the joining of the task, which may go as well.
    fn release(&mut self, id: &str, then: AfterDelivery) {
        match self.tasks.get(id) {
            Some(task) if then == AfterDelivery::Forget && !task.is_shared => self.remove(id),
            _ => self.stop_joining(id),
        }
    }

    fn note_fetched(&mut self, id: &str) {
        if let Some(ended) = self.tasks.get(id).and_then(|task| task.ended) {
            self.fetched.insert((ended, id.to_owned()));
            self.stop_holding(id);
        }
    }

    /// From now on, the task does not count towards its owner's share.
    fn stop_holding(&mut self, id: &str) {
        let Some(Task { record, .. }) = self.tasks.get(id) else { return };
        let Some(held) = self.held.get_mut(&record.owner) else { return };
        held.remove(id);
        if held.is_empty() {
            self.held.remove(&record.owner);
        }
    }

    fn stop_joining(&mut self, id: &str) {
        if let Some(key) = self.tasks.get_mut(id).and_then(|task| task.key.take()) {
            self.joinable.remove(&key);
        }
    }

    fn remove(&mut self, id: &str) {
        self.stop_joining(id);
        self.stop_holding(id);
        if let Some(Task { ended: Some(ended), record, .. }) = self.tasks.remove(id) {
            let entry = (ended, record.id);
            self.finished.remove(&entry);
            self.fetched.remove(&entry);
        }
    }
}

impl Store for Memory {
    fn results(&self) -> &dyn ResultStore {
        &self.results
    }

    fn reserve<'a>(
        &'a self,
        record: &'a mut Record,
        identity: Option<&'a CallIdentity>,
        share: Option<usize>,
    ) -> StoreFuture<'a, Reservation> {
        let key = identity.map(CallIdentity::key);
        self.with(|state| {
            if let Some(task) = key.and_then(|key| state.tasks.get_mut(state.joinable.get(&key)?)) {
                if task.ended.is_none_or(|ended| ended.elapsed() < self.settings.join_window) {
                    task.is_shared = true;
                    return Reservation::Joined(Box::new(task.record.clone()));
                }
                let id = task.record.id.clone();
                state.stop_joining(&id);
            }
            if let Err(failure) = self.make_room(state, &record.owner, share) {
                return Reservation::Refused(failure);
            }
            state.held.entry(record.owner.clone()).or_default().insert(record.id.clone());
            if let Some(key) = key {
                state.joinable.insert(key, record.id.clone());
            }
            let task = Task { record: record.clone(), key, ended: None, is_shared: false };
            state.tasks.insert(record.id.clone(), task);
            Reservation::New
        })
    }

    fn get<'a>(&'a self, id: &'a str) -> StoreFuture<'a, Option<Record>> {
        self.with(|state| state.tasks.get(id).map(|task| task.record.clone()))
    }

    fn finish<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, Lease> {
        self.with(|state| {
            state.finish(record);
            Lease::Held
        })
    }

    fn delivered<'a>(&'a self, id: &'a str, then: AfterDelivery) -> StoreFuture<'a, ()> {
        self.with(|state| {
            state.release(id, then);
            state.note_fetched(id);
        })
    }

    fn withdraw<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, ()> {
        self.with(|state| {
            state.finish(record);
            state.release(&record.id, AfterDelivery::Forget);
        })
    }

    fn renew<'a>(&'a self, record: &'a Record) -> StoreFuture<'a, Lease> {
        self.with(|state| match state.tasks.get(&record.id) {
            Some(task) if task.record.is_stopping => Lease::CancelRequested,
            _ => Lease::Held,
        })
    }

    fn request_cancel<'a>(&'a self, id: &'a str) -> StoreFuture<'a, ()> {
        self.with(|state| {
            if let Some(task) = state.tasks.get_mut(id) {
                task.record.is_stopping = true;
            }
        })
    }
}
