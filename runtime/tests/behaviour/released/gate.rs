//! A place in a tool's body where it waits for the case.

use failure_first::Context;
use tokio::sync::Semaphore;

pub struct Gate {
    arrivals: Semaphore,
    passes: Semaphore,
}

impl Default for Gate {
    fn default() -> Self {
        Self { arrivals: Semaphore::new(0), passes: Semaphore::new(0) }
    }
}

impl Gate {
    /// For a body: says that it is here, and waits to be let through.
    pub async fn pass(&self) {
        self.arrivals.add_permits(1);
        self.passes.acquire().await.unwrap().forget();
    }

    /// Like [`pass`](Self::pass), but it blocks, so the body cannot be stopped.
    pub fn pass_blocking(&self) {
        block_on(self.pass());
    }

    /// For a body: says that it is here, and waits to be told to stop. It blocks, as a body that
    /// awaits may be dropped before it sees the stop.
    pub fn block_until_cancelled(&self, context: &Context) {
        self.arrivals.add_permits(1);
        block_on(context.cancelled());
    }

    /// For a case: waits for one more body to arrive.
    pub async fn reached(&self) {
        self.arrivals.acquire().await.unwrap().forget();
    }

    /// For a case: lets one body through.
    pub fn open(&self) {
        self.passes.add_permits(1);
    }
}

/// Uses a thread of its own, as that of a body is inside an executor already.
fn block_on(future: impl Future<Output = ()> + Send) {
    std::thread::scope(|scope| {
        scope.spawn(|| futures::executor::block_on(future));
    });
}
