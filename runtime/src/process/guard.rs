//! Killing a process group when the server dies without the chance to do so itself, as on SIGKILL.
//!
//! A shell joins the group and reads a pipe that only the server holds. When the server goes, the
//! pipe closes, and the shell kills the group. Linux's parent-death signal would reach the program,
//! but none of its children.

use tokio::process::Child;

/// A program may signal its own group, which the guard must outlive.
#[cfg(unix)]
const SCRIPT: &str = "trap '' HUP INT QUIT TERM; read line; kill -s KILL 0";

/// Dropping it closes the pipe.
pub(super) struct Guard(Child);

impl Guard {
    /// `None` if it cannot be started, as on a system without a shell.
    #[cfg(unix)]
    pub(super) fn of(leader: &Child) -> Option<Self> {
        use std::process::Stdio;

        let mut shell = tokio::process::Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().current_dir("/");
        shell.process_group(leader.id()?.try_into().ok()?);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().ok().map(Self)
    }

    #[cfg(not(unix))]
    pub(super) fn of(_: &Child) -> Option<Self> {
        None
    }

    /// Ends the guard alone, so that whatever is left in the group is the program's.
    pub(super) async fn dismiss(mut self) {
        _ = self.0.kill().await;
    }
}
