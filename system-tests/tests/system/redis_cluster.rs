//! What only a store in a Cluster has. `redis_failover.rs` has its failovers.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::rig::{Deployment, Stage, Transport, Valkey, acl};

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn the_keys_of_a_server_share_a_slot_whatever_its_name() {
    let store = Deployment::cluster(Transport::Plain);
    let nodes = Vec::from_iter(store.other_primaries().iter().chain([&store.primary]));
    for name in ["fixture", "", "}", "}a", "{", "{}", "{a}", "a}b{c}", "é"] {
        let stage = Stage::new();
        fs::write(stage.path("build.sh"), "seq 20000").unwrap();
        let server = stage.serve(&format!("--logs --name={name} {}", store.flags()));
        server.wait_for_store();
        let task = server.job("background", "a").task();
        assert_eq!(server.job("background", "a").task(), task, "{name:?}");
        stage.open("a");
        server.result(&task).did("a");
        let id = server.call("make", json!({})).data()["result_id"].clone();
        server.call("read_result", json!({"result_id": id})).is("OK");

        let keys = Vec::from_iter(nodes.iter().flat_map(|node| node.keys("*")));
        let slot_of = |key: &String| store.primary.run::<u16>(&["CLUSTER", "KEYSLOT", key]);
        assert!(keys.len() >= 6, "{keys:?}");
        assert_eq!(BTreeSet::from_iter(keys.iter().map(slot_of)).len(), 1, "{keys:?}");
        drop(server);
        nodes.iter().for_each(|node| node.run::<()>(&["FLUSHALL"]));
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn outside_a_cluster_no_name_changes_the_form_of_a_key() {
    let stage = Stage::with_redis();
    for name in ["", "}a", "{a}"] {
        let task = stage.serve(&format!("--name={name}")).job("background", "a").task();
        let keys = stage.valkey().keys(&format!("*{task}"));
        assert_eq!(keys, [format!("failure-first:{{{name}}}:task:{task}")]);
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_task_outlives_the_move_of_its_slot() {
    let store = Deployment::cluster(Transport::Plain);
    let stage = Stage::new();
    let [here, there] = [(); 2].map(|()| stage.serve(&store.flags()));
    here.wait_for_store();
    there.wait_for_store();
    let task = here.job("background", "a").task();

    let source = &store.primary;
    let target = &store.other_primaries()[0];
    let slot = source.run::<u16>(&["CLUSTER", "KEYSLOT", "fixture"]).to_string();
    let set_slot = |node: &Valkey, state: &str, other: &Valkey| {
        let id: String = other.run(&["CLUSTER", "MYID"]);
        node.run::<()>(&["CLUSTER", "SETSLOT", &slot, state, &id]);
    };
    set_slot(target, "IMPORTING", source);
    set_slot(source, "MIGRATING", target);
    there.job("background", "b").is("EXEC_UNAVAILABLE");
    source.migrate_keys_to(target);
    set_slot(target, "NODE", target);
    set_slot(source, "NODE", target);

    there.wait_for_store();
    assert_eq!(there.job("background", "a").task(), task, "a retry still joins");
    stage.open("a");
    there.result(&task).did("a");
    assert_eq!(stage.count("start b"), 0);
    assert_eq!(target.keys(&format!("*{task}")).len(), 1);
    assert_eq!(target.denied_commands(), [""; 0]);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_url_of_the_wrong_form_or_with_a_wrong_password_is_logged_with_its_cause() {
    let cluster = Deployment::cluster(Transport::Plain);
    let single = Valkey::start();
    let stage = Stage::new();
    for (url, cause) in [
        (acl::with_account(&cluster.other_primaries()[0].url()), "lacks +cluster"),
        (single.url().replace("://", "+cluster://"), "take +cluster out"),
        (cluster.url.replace("swordfish", "swordfish2"), "WRONGPASS"),
    ] {
        stage.serve(&format!("--redis {url}")).is_refused_by_store(cause);
    }
}
