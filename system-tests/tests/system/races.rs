//! Completion against deadline and cancel: each call has one outcome, and it is what the body did.

use std::collections::{BTreeMap, HashMap};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::rig::{Reply, Stage};

const CALLERS: usize = 50;

/// The deadline of both tools.
const LIMIT_MICROS: u64 = 20_000;

fn arguments(number: usize, random: &mut Rng) -> Value {
    json!({"number": number, "micros": random.u64(..2 * LIMIT_MICROS), "blocks": random.u8(..4) == 0})
}

fn pause(random: &mut Rng) {
    thread::sleep(Duration::from_micros(random.u64(..LIMIT_MICROS)));
}

/// Makes `calls` calls from many threads, each with a generator seeded by its number.
fn race<T: Send>(calls: usize, call: impl Fn(usize, &mut Rng) -> T + Sync) -> Vec<(usize, T)> {
    let share = |first| {
        let numbers = (first..calls).step_by(CALLERS);
        numbers.map(|it| (it, call(it, &mut Rng::with_seed(it as u64)))).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let callers: Vec<_> = (0..CALLERS).map(|first| scope.spawn(move || share(first))).collect();
        callers.into_iter().flat_map(|caller| caller.join().unwrap()).collect()
    })
}

/// Checks each reply against the journal, and counts the codes.
fn audit<'a>(
    stage: &Stage,
    replies: impl Iterator<Item = (usize, &'a Reply)>,
) -> BTreeMap<&'a str, usize> {
    let journal = stage.journal();
    let mut deeds = HashMap::<usize, Vec<&str>>::new();
    for (event, number) in journal.iter().map(|line| line.split_once(' ').unwrap()) {
        deeds.entry(number.parse().unwrap()).or_default().push(event);
    }
    let mut codes = BTreeMap::new();
    for (number, reply) in replies {
        let expected: &[&str] = match reply.code() {
            "OK" => {
                reply.did(&number.to_string());
                &["start", "done"]
            }
            _ if reply.text().contains("The tool did not run.") => &[],
            "TIMEOUT_CANCELLED" | "TASK_CANCELLED" => &["start", "stop"],
            _ => panic!("call {number}: {reply:?}"),
        };
        assert_eq!(deeds.remove(&number).unwrap_or_default(), expected, "call {number}: {reply:?}");
        *codes.entry(reply.code()).or_default() += 1;
    }
    codes
}

fn against_deadline_and_task_cancel(stage: Stage, calls: usize) {
    let mut server = stage.serve("");
    let replies = race(calls, |number, random| {
        if number % 2 == 0 {
            return server.settle(server.call("race", arguments(number, random)));
        }
        let task = server.call("race_background", arguments(number, random)).task();
        let waiting = server.send("task_status", json!({"task_id": task, "wait_seconds": 45}));
        pause(random);
        let reply = server.settle(server.cancel(&task));
        assert_eq!(waiting.reply(), reply, "call {number} has two outcomes");
        reply
    });
    server.wire.close_input();
    assert!(server.exit().success());

    assert_eq!(server.wire.others(), [Value::Null; 0], "no request is answered twice");
    let codes = audit(&stage, replies.iter().map(|(number, reply)| (*number, reply)));
    println!("{codes:?}");
    assert!(codes.keys().eq(&["OK", "TASK_CANCELLED", "TIMEOUT_CANCELLED"]), "no race: {codes:?}");

    // The server's own count: it logs each stop once, under the code that the client was given.
    let log = server.log();
    assert!(log.contains("call tool=race code=TIMEOUT_CANCELLED"));
    for code in ["TASK_CANCELLED", "TIMEOUT_CANCELLED"] {
        let logged = |tool| log.matches(&format!("tool={tool} code={code}")).count();
        assert_eq!(logged("race") + logged("race_background"), codes[code], "{code}");
    }
}

#[test]
fn ten_thousand_calls_race_deadline_and_task_cancel() {
    against_deadline_and_task_cancel(Stage::new(), 10_000);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn calls_race_deadline_and_task_cancel_on_redis() {
    against_deadline_and_task_cancel(Stage::with_redis(), 2_000);
}

/// A call that its client has cancelled gets no reply, so its outcome is in the log.
#[test]
fn calls_race_their_clients_cancel() {
    const CALLS: usize = 1_000;
    let stage = Stage::new();
    let mut server = stage.serve("--log info --grace 60000 --max-running 1000");
    let replies = race(CALLS, |number, random| {
        let call = server.send("race", arguments(number, random));
        // Some calls are left to finish, so that there are replies to check on any machine.
        if number % 20 == 0 {
            return Some(server.settle(call.reply()));
        }
        pause(random);
        call.cancel();
        server.sync();
        call.reply_so_far().map(|reply| server.settle(reply))
    });
    let outcomes =
        |code: &str| server.log().matches(&format!("tool=\"race\" code=\"{code}\"")).count();
    let ends = || ["OK", "TIMEOUT_CANCELLED", "TASK_CANCELLED"].map(outcomes);
    crate::rig::until("every outcome", || ends().iter().sum::<usize>() >= CALLS);
    let [done, timed_out, cancelled] = ends();
    server.wire.close_input();
    assert!(server.exit().success());

    assert_eq!(server.wire.others(), [Value::Null; 0], "no request is answered twice");
    let answered = replies.iter().filter_map(|(number, reply)| Some((*number, reply.as_ref()?)));
    assert!(!audit(&stage, answered).is_empty(), "no call was answered before its cancel");
    assert_eq!(done + timed_out + cancelled, CALLS);
    assert_eq!(done, stage.journal().iter().filter(|line| line.starts_with("done")).count());
    assert!(done > 0 && cancelled > 0, "no race");
}
