//! The secrets of the process's running and latest calls, for a panic on a thread that a body
//! started. Nothing says which call such a thread belongs to, and it may outlast that call.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::output::Secrets;
use crate::sync::lock;

/// Of calls that have ended, the secrets of this many are kept, within this many bytes.
const MAX_ENDED: usize = 256;
const MAX_ENDED_BYTES: usize = 1 << 20;

/// The latest first.
static RECENT: Mutex<VecDeque<Secrets>> = Mutex::new(VecDeque::new());

pub(super) fn remember(secrets: &Secrets) {
    if secrets.is_empty() {
        return;
    }
    let mut recent = lock(&RECENT);
    recent.push_front(secrets.clone());
    let mut ended = 0;
    let mut bytes = 0;
    recent.retain(|secrets| {
        if secrets.is_shared() {
            return true;
        }
        ended += 1;
        bytes += secrets.size();
        ended <= MAX_ENDED && bytes <= MAX_ENDED_BYTES
    });
}

/// All of them as one, so that no secret is broken up by taking out another.
pub(super) fn all() -> Secrets {
    Secrets::union(lock(&RECENT).iter())
}
