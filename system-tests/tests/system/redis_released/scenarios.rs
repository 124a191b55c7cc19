//! The calls that leave each kind of record in the store.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{Hash, Record, serve, task_key};
use crate::rig::{Stage, eventually};

const ALL_TASKS: &str = "failure-first:{fixture}:all";

/// What becomes of a task before its record is taken.
#[derive(Clone, Copy)]
enum Course {
    Working,
    /// A retry has joined it, and another replica has asked for a cancel, which it does not heed.
    Stopping,
    Ended,
    Cancelled,
    Lost,
}

pub struct Scenario {
    pub name: &'static str,
    course: Course,
    owner: &'static str,
    tool: &'static str,
    arguments: Value,
}

fn scenario(name: &'static str, course: Course, tool: &'static str, arguments: Value) -> Scenario {
    Scenario { name, course, owner: "local", tool, arguments }
}

pub fn all() -> Vec<Scenario> {
    use Course::{Cancelled, Ended, Lost, Stopping, Working};

    let remarks = json!({"hint": "Look again.", "offset": "0"});
    let upstream_down = json!({"token": "opensesame", "invalid": false});
    let token_expired = json!({"token": "opensesame", "invalid": true});
    let small_order = json!({"parts": {}, "delivery": {"kind": "pickup"}, "payment": "cash"});
    let large_order = json!({
        "parts": {"nut": 1, "bolt": 0.25, "a.b": "2"},
        "notes": ["", "a \"café\"\n"],
        "delivery": {"kind": "post", "city": "Oslo"},
        "payment": {"voucher": u64::MAX},
        "extra": {"z": [1, null], "a": 1.5},
    });
    vec![
        scenario("working", Working, "stored_text", json!({})),
        scenario("working in the background", Working, "stored_order", large_order),
        scenario("stopping", Stopping, "stored_blocking", json!({})),
        scenario("lost", Lost, "stored_failure", upstream_down.clone()),
        scenario("lost, and safe to retry", Lost, "stored_media", json!({})),
        scenario("success", Ended, "stored_text", json!({"count": 1})),
        scenario("success with a notice", Ended, "stored_text", json!({"count": 100})),
        scenario("success with a hint, a default and a repair", Ended, "stored_text", remarks),
        scenario("success in the background", Ended, "stored_order", small_order),
        scenario("success of some items", Ended, "stored_batch", json!({"items": ["good", "bad"]})),
        scenario("media", Ended, "stored_media", json!({})),
        scenario(
            "failure with a partial, an incident and a wait",
            Ended,
            "stored_failure",
            upstream_down.clone(),
        ),
        scenario("failure of a field", Ended, "stored_failure", token_expired),
        scenario("failure of all items", Ended, "stored_batch", json!({"items": ["bad", "worse"]})),
        scenario("cancelled", Cancelled, "stored_failure", upstream_down),
        Scenario {
            owner: "id:ada",
            ..scenario("of a named caller", Ended, "stored_text", json!({}))
        },
        Scenario {
            owner: "anonymous",
            ..scenario("of an anonymous caller", Ended, "stored_text", json!({}))
        },
    ]
}

impl Scenario {
    /// Makes the call on today's server, and takes what that leaves in the store.
    pub fn capture(&self) -> Record {
        let stage = Stage::with_redis();
        // A lease that runs out loses its task only once another replica looks at it.
        let flags = if matches!(self.course, Course::Lost) { "--lease=300" } else { "" };
        let (server, client) = serve(&stage, self.owner, flags);
        let task = client.call(self.tool, self.arguments.clone()).task();
        let stored_once = |holds: fn(&Hash) -> bool| {
            eventually(self.name, || {
                Some(stage.valkey().run(&["HGETALL", &task_key(&task)])).filter(holds)
            })
        };

        let working = || stored_once(|hash| hash.contains_key("progress"));
        stage.wait_for("start stored");
        let hash = match self.course {
            Course::Working => {
                let hash = working();
                let joined: String = stage.valkey().run(&["GET", &hash["join"]]);
                assert_eq!(joined, task_key(&task));
                let expiry: Option<f64> = stage.valkey().run(&["ZSCORE", ALL_TASKS, &joined]);
                assert!(expiry.is_some(), "the task does not count against the capacity");
                hash
            }
            Course::Stopping => {
                let (_other_server, other) = serve(&stage, self.owner, "");
                assert!(other.call(self.tool, self.arguments.clone()).is_joined());
                let _cancel = other.send("task_cancel", json!({"task_id": task}));
                stored_once(|hash| hash.contains_key("stopping"))
            }
            Course::Ended => {
                stage.open("stored");
                stored_once(|hash| hash["state"] == "ended")
            }
            Course::Cancelled => {
                client.cancel(&task);
                stored_once(|hash| hash["state"] == "ended")
            }
            Course::Lost => {
                working();
                server.signal(Signal::KILL);
                let (_other_server, other) = serve(&stage, self.owner, "");
                other.result(&task).is("TASK_LOST");
                stored_once(|hash| hash["state"] == "lost")
            }
        };
        Record { tool: self.tool.to_owned(), arguments: self.arguments.clone(), hash }
    }
}
