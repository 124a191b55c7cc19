//! What the server and its bodies log while they are tried. It has the cause of each incident, and
//! it must have no secret.

use std::cell::OnceCell;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tracing::dispatcher::{self, DefaultGuard};
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Level};
use tracing_subscriber::fmt::format::FmtSpan;

#[derive(Clone)]
pub(crate) struct Log {
    pub dispatch: Dispatch,
    /// While it has a single subscriber, tracing asks only that of the thread which first meets an
    /// event whether the event is wanted. That may be the thread of another test.
    _second: Dispatch,
    text: Text,
}

#[derive(Clone, Default)]
struct Text(Arc<Mutex<String>>);

impl Log {
    pub(crate) fn new() -> Self {
        let text = Text::default();
        let writer = text.clone();
        let subscriber = tracing_subscriber::fmt()
            .with_writer(move || writer.clone())
            .with_max_level(Level::DEBUG)
            .with_span_events(FmtSpan::NEW)
            .with_ansi(false)
            .with_level(false)
            .with_target(false)
            .without_time()
            .finish();
        Self {
            dispatch: Dispatch::new(subscriber),
            _second: Dispatch::new(NoSubscriber::new()),
            text,
        }
    }

    /// Takes this thread's events for the rest of its life. It must be one of the verifier's own.
    pub(super) fn adopt_thread(&self) {
        thread_local! {
            static GUARD: OnceCell<DefaultGuard> = const { OnceCell::new() };
        }
        GUARD.with(|guard| _ = guard.get_or_init(|| dispatcher::set_default(&self.dispatch)));
    }

    pub(super) fn len(&self) -> usize {
        self.text.lock().len()
    }

    pub(super) fn since(&self, start: usize) -> String {
        self.text.lock().get(start..).unwrap_or_default().to_owned()
    }

    /// Only for when no trial is going on.
    pub(crate) fn clear(&self) {
        self.text.lock().clear();
    }
}

impl Text {
    fn lock(&self) -> MutexGuard<'_, String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl io::Write for Text {
    /// The subscriber writes each event in one piece.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.lock().push_str(&String::from_utf8_lossy(event));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
