//! The public API as released, with all features. These files are checked by compiling them: the
//! functions are never called. Add to them with a release, and take nothing out.
//!
//! A function here is as generic as the one that it calls, so a narrower bound does not compile.
#![expect(dead_code, reason = "compiling it is the test")]

mod calls;
mod outputs;
mod paths;
mod servers;
mod traits;

/// Holds the output of a future, and that it can go to another thread.
fn sendable<T>(_: impl Future<Output = T> + Send) {}
