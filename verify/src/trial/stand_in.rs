//! What runs in a body's place. It polls the body, times its steps, and holds it where a stop
//! should meet it, so that even a quick body is running when its stop comes.

use std::future::{pending, poll_fn};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

use failure_first::__private::{BodyFuture, is_asked_to_stop};
use tokio::sync::watch;

use super::{Log, Moment, Plan, Signal};

/// The longest that a body is held at its start.
const MAX_HOLD: Duration = Duration::from_secs(5);

/// What a body has done so far.
#[derive(Clone, Default)]
pub(crate) struct Steps {
    began: Option<Instant>,
    /// When the step that it is in began, counted from `began`.
    latest: Duration,
    is_in_poll: bool,
    pub has_returned: bool,
    /// How often it had to wait at an `.await`.
    pub waits: usize,
    /// Its longest stretch without an `.await`.
    pub longest_poll: Step,
    /// Its longest wait. What follows its return, such as pulling a `Lazy`, counts as one.
    pub longest_wait: Step,
    /// The stand-in has a reference, until the body is dropped.
    body: std::sync::Weak<()>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Step {
    pub start: Duration,
    pub length: Duration,
}

impl Steps {
    pub(crate) fn has_begun(&self) -> bool {
        self.began.is_some()
    }

    /// Whether the body is running even now.
    pub(crate) fn is_running(&self) -> bool {
        self.body.strong_count() > 0
    }

    pub(crate) fn duration(&self) -> Duration {
        self.latest
    }

    fn end_step(&mut self) {
        let Some(began) = self.began else { return };
        let now = began.elapsed();
        let step = Step { start: self.latest, length: now - self.latest };
        let longest = if self.is_in_poll { &mut self.longest_poll } else { &mut self.longest_wait };
        if step.length > longest.length {
            *longest = step;
        }
        self.latest = now;
        self.is_in_poll = !self.is_in_poll;
    }
}

#[derive(Clone)]
pub(super) struct StandIn {
    plan: Plan,
    log: Log,
    steps: Arc<Mutex<Steps>>,
    /// Set once the body has come to the moment of its stop. A time is counted from there.
    has_arrived: watch::Sender<bool>,
}

impl StandIn {
    pub(super) fn new(plan: Plan, log: Log) -> Self {
        Self { plan, log, steps: Arc::default(), has_arrived: watch::Sender::new(false) }
    }

    pub(super) fn around(&self, mut body: BodyFuture) -> Option<BodyFuture> {
        let moment = match self.plan {
            Plan::Check => return None,
            Plan::Run(_) => None,
            Plan::Stop(_, moment) => Some(moment),
        };
        let this = self.clone();
        let alive = Arc::new(());
        Some(Box::pin(poll_fn(move |task| {
            this.log.adopt_thread();
            if !this.lock().has_begun() {
                this.begin(moment, &alive);
            }
            if this.is_held_at_wait(moment) {
                return Poll::Pending;
            }
            this.lock().end_step();
            let poll = body.as_mut().poll(task);
            let mut steps = this.lock();
            steps.end_step();
            steps.has_returned = poll.is_ready();
            steps.waits += usize::from(poll.is_pending());
            drop(steps);
            if this.is_held_at_wait(moment) {
                this.has_arrived.send_replace(true);
            }
            poll
        })))
    }

    fn begin(&self, moment: Option<Moment>, alive: &Arc<()>) {
        let began = Instant::now();
        *self.lock() =
            Steps { began: Some(began), body: Arc::downgrade(alive), ..Steps::default() };
        if let Some(Moment::Start | Moment::After(_)) = moment {
            self.has_arrived.send_replace(true);
        }
        while moment == Some(Moment::Start) && !is_asked_to_stop() && began.elapsed() < MAX_HOLD {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    fn is_held_at_wait(&self, moment: Option<Moment>) -> bool {
        moment == Some(Moment::Wait(self.lock().waits))
    }

    /// Never ends, unless the plan is to cancel.
    pub(super) async fn time_to_cancel(&self) {
        let Plan::Stop(Signal::Cancel, moment) = self.plan else { return pending().await };
        _ = self.has_arrived.subscribe().wait_for(|has_arrived| *has_arrived).await;
        if let Moment::After(time) = moment {
            tokio::time::sleep(time).await;
        }
    }

    /// The steps up to now, the one that is going on included.
    pub(super) fn steps(&self) -> Steps {
        let mut steps = self.lock().clone();
        steps.end_step();
        steps
    }

    fn lock(&self) -> MutexGuard<'_, Steps> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
