//! Printing to standard error without waiting for it. A client that does not read it must not
//! stall its own calls, so what would not fit is dropped.

use std::sync::Mutex;

use crate::sync::lock;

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
    if !has_room() {
        return;
    }
    let _turn = lock(turn);
    if has_room() {
        print();
    }
}

#[cfg(unix)]
fn has_room() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stderr = std::io::stderr();
    poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&Timespec::default())) == Ok(1)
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
