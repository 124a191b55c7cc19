//! Printing to standard error without waiting for it. A client that does not read it must not
//! stall its own calls, so what would not fit is dropped.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::sync::lock;

/// How long a reader has to make room, before it is taken to have stopped reading.
const PATIENCE: Duration = Duration::from_millis(50);

/// Writes `line`, which must fit one atomic write to a pipe.
pub(super) fn write_line(line: &str) {
    static TURN: Mutex<()> = Mutex::new(());
    unless_full(&TURN, || write(line.as_bytes()));
}

/// Runs a panic hook. A long backtrace can still block it, so it does not take turns with the log.
pub(super) fn print_panic(hook: impl FnOnce()) {
    static TURN: Mutex<()> = Mutex::new(());
    unless_full(&TURN, hook);
}

/// Writers take turns, as the room that each of them has seen may not hold them all.
fn unless_full(turn: &Mutex<()>, print: impl FnOnce()) {
    // Whoever has the turn may be blocked, so there is no point in queueing for a full pipe.
    if !is_being_read() {
        return;
    }
    let _turn = lock(turn);
    if is_being_read() {
        print();
    }
}

/// Whether a line can be written without blocking. It waits a moment for a reader that is only
/// behind, but not again until that reader has caught up.
pub(super) fn is_being_read() -> bool {
    static IS_STALLED: AtomicBool = AtomicBool::new(false);
    let since = Instant::now();
    while !has_room() {
        if IS_STALLED.load(Relaxed) || since.elapsed() >= PATIENCE {
            IS_STALLED.store(true, Relaxed);
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    IS_STALLED.store(false, Relaxed);
    true
}

#[cfg(unix)]
fn has_room() -> bool {
    use std::fs::File;
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    /// Half of the usual pipe. The rest is left for writers who would block, such as a subscriber
    /// with one of rmcp's events. A socket keeps such a reserve by itself.
    const MAX_UNREAD: u64 = 32 * 1024;

    let stderr = std::io::stderr();
    let mut polled = [PollFd::new(&stderr, PollFlags::OUT)];
    // A subscriber can panic on a pipe whose reader has gone.
    if poll(&mut polled, Some(&Timespec::default())) == Ok(0)
        || polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    {
        return false;
    }
    if rustix::io::ioctl_fionread(&stderr).unwrap_or(0) <= MAX_UNREAD {
        return true;
    }
    let metadata = stderr.as_fd().try_clone_to_owned().and_then(|fd| File::from(fd).metadata());
    !metadata.is_ok_and(|metadata| metadata.file_type().is_fifo())
}

/// It goes around the lock in `std::io::Stderr`, which a blocked writer may hold.
#[cfg(unix)]
fn write(bytes: &[u8]) {
    _ = rustix::io::write(std::io::stderr(), bytes);
}

#[cfg(not(unix))]
fn has_room() -> bool {
    true
}

#[cfg(not(unix))]
fn write(bytes: &[u8]) {
    _ = std::io::Write::write_all(&mut std::io::stderr(), bytes);
}
