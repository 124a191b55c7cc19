//! What a call is recognised by.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// A call's identity can be as long as its arguments, so 128 bits of a keyed hash stand for it.
/// It means nothing to another process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key([u64; 2]);

impl Key {
    pub(super) fn of(identity: &str) -> Self {
        static HASHERS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);
        Self(HASHERS.each_ref().map(|hasher| hasher.hash_one(identity)))
    }
}
