//! Telling listeners that one of a server's lists has changed. Changes in quick succession count as one.

use tokio::sync::watch;

#[derive(Clone, Copy)]
pub(crate) enum List {
    Tools,
    Prompts,
    Resources,
}

/// The number of changes to each list.
type Versions = [u64; 3];

#[derive(Clone, Default)]
pub(crate) struct Changes(watch::Sender<Versions>);

pub(crate) struct Watcher {
    versions: watch::Receiver<Versions>,
    seen: Versions,
}

impl Changes {
    pub(crate) fn announce(&self, list: List) {
        self.0.send_modify(|versions| versions[list as usize] += 1);
    }

    pub(crate) fn watch(&self) -> Watcher {
        let versions = self.0.subscribe();
        let seen = *versions.borrow();
        Watcher { versions, seen }
    }
}

impl Watcher {
    /// Waits for a list to change. `None` once the server is gone.
    pub(crate) async fn next(&mut self) -> Option<List> {
        let now = *self.versions.wait_for(|now| *now != self.seen).await.ok()?;
        let lists = [List::Tools, List::Prompts, List::Resources];
        let list =
            lists.into_iter().find(|list| now[*list as usize] != self.seen[*list as usize])?;
        self.seen[list as usize] = now[list as usize];
        Some(list)
    }
}
