use std::sync::mpsc::{self, Receiver, Sender};

use super::*;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

struct Rig {
    pool: Arc<Pool>,
    driver: Arc<Driver>,
    protocol: Handle,
    authors: Runtime,
}

/// A job that blocks until this is dropped.
struct Blocked {
    _release: Sender<()>,
    /// Whether the thread that started it also polled it.
    is_in_place: Receiver<bool>,
}

impl Rig {
    fn new() -> Self {
        let authors = Builder::new_current_thread().build().unwrap();
        let pool = Arc::new(Pool::default());
        let protocol = authors.block_on(async { start(&pool) }).unwrap();
        let driver = pool.driver.get().unwrap().upgrade().unwrap();
        let rig = Self { pool, driver, protocol, authors };
        rig.wait_until_asleep();
        rig
    }

    fn wait_until_asleep(&self) {
        let since = Instant::now();
        while lock(&self.driver.state).standby != Standby::Asleep {
            assert!(since.elapsed() < PATIENCE, "the standby never went to sleep");
            thread::sleep(MAX_AWAY);
        }
    }

    /// Starts `COUNT` jobs from one poll of a task on the protocol's runtime.
    fn block<const COUNT: usize>(&self) -> [Blocked; COUNT] {
        let mut ends = Vec::new();
        let blocked = [(); COUNT].map(|()| {
            let (release, released) = mpsc::channel();
            let (report, is_in_place) = mpsc::channel();
            ends.push((released, report));
            Blocked { _release: release, is_in_place }
        });
        let pool = self.pool.clone();
        self.protocol.spawn(async move {
            let starter = thread::current().id();
            for (released, report) in ends {
                let job = async move {
                    _ = report.send(thread::current().id() == starter);
                    _ = released.recv();
                };
                pool.spawn(job, None);
            }
        });
        blocked
    }
}

impl Blocked {
    fn began_in_place(&self) -> bool {
        self.is_in_place.recv_timeout(PATIENCE).expect("the job begins")
    }
}

#[test]
fn timers_fire_while_a_job_blocks_the_thread_that_started_it() {
    let rig = Rig::new();
    let [blocked] = rig.block();
    assert!(blocked.began_in_place());

    let (report, fired) = mpsc::channel();
    rig.protocol.spawn(async move {
        tokio::time::sleep(Duration::from_millis(5)).await;
        report.send(())
    });
    fired.recv_timeout(PATIENCE).unwrap();
}

#[test]
fn the_jobs_behind_a_blocked_one_get_threads_of_their_own() {
    let rig = Rig::new();
    let blocked = rig.block::<3>();
    assert_eq!(blocked.each_ref().map(Blocked::began_in_place), [true, false, false]);
}

#[test]
fn jobs_go_to_the_pool_until_the_blocked_thread_stands_by_again() {
    let rig = Rig::new();
    for _ in 0..3 {
        let [first] = rig.block();
        assert!(first.began_in_place());
        let [second] = rig.block();
        assert!(!second.began_in_place());
        drop(first);
        rig.wait_until_asleep();
    }
}

#[test]
fn its_tasks_are_dropped_with_the_authors_runtime_though_a_job_blocks() {
    let rig = Rig::new();
    let (held, dropped) = mpsc::channel::<()>();
    rig.protocol.spawn(async move {
        let _held = held;
        std::future::pending::<()>().await;
    });
    let [blocked] = rig.block();
    assert!(blocked.began_in_place());
    assert_eq!(dropped.try_recv(), Err(mpsc::TryRecvError::Empty));

    drop(rig.authors);
    assert_eq!(dropped.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}
