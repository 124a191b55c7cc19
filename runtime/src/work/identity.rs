//! When two calls are the same call.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use super::Caller;
use crate::input::{CheckedValue, call_text};

/// Equal for two calls with the same caller, tool and checked arguments.
///
/// It holds the arguments, secrets too, so only a hash of it is ever kept or sent.
pub(crate) struct CallIdentity(String);

/// 128 bits of a keyed hash of a [`CallIdentity`]. It means nothing to another process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CallKey([u64; 2]);

impl CallIdentity {
    pub(crate) fn new(caller: &Caller, tool: &str, values: &[CheckedValue]) -> Self {
        Self(format!("{:?} {}", caller.owner(), call_text(tool, values)))
    }

    /// For this process to find the call by.
    pub(crate) fn key(&self) -> CallKey {
        static HASHERS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);
        CallKey(HASHERS.each_ref().map(|hasher| hasher.hash_one(&self.0)))
    }

    /// For a confirmation to take a keyed hash of. It is the same on every replica.
    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    /// For a shared store. It is the same in every release.
    #[cfg(feature = "redis")]
    pub(crate) fn sha256(&self) -> impl AsRef<[u8]> {
        <sha2::Sha256 as sha2::Digest>::digest(&self.0)
    }
}
