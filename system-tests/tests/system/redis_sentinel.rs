//! What only a store behind Sentinel has. `redis_failover.rs` has its failovers.

use std::net::TcpListener;

use crate::rig::{Deployment, Stage, Transport, until};

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_planned_failover_is_followed_while_the_old_primary_still_takes_writes() {
    let store = Deployment::sentinel(Transport::Tls);
    let sentinel = store.the_sentinel();
    let stage = Stage::new();
    let server = stage.serve(&store.flags());
    server.wait_for_store();
    let task = server.job("background", "a").task();
    store.wait_for_copy_of(&task);
    sentinel.wait_until_it_says(&["CLIENT", "LIST"], " sub=1 ");

    // The sentinel can neither demote it nor close its connections, so only the announcement tells.
    store.primary.run::<()>(&["ACL", "SETUSER", "default", "-multi", "-slaveof", "-replicaof"]);
    store.primary.run::<()>(&["ACL", "SETUSER", "default", "-client"]);
    until("a failover", || sentinel.try_run::<()>(&["SENTINEL", "FAILOVER", "jobs"]).is_ok());
    store.standby.wait_until_it_says(&["CLIENT", "LIST"], "cmd=evalsha user=tasks ");
    assert!(store.primary.run::<String>(&["INFO", "replication"]).contains("role:master"));

    stage.open("a");
    let other = stage.serve(&store.flags());
    other.wait_for_store();
    other.result(&task).did("a");
    assert_eq!(sentinel.denied_commands(), [""; 0]);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_sentinel_that_hangs_is_passed_over_and_the_database_is_that_of_the_url() {
    let store = Deployment::sentinel(Transport::Plain);
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let flags = store.flags().replace('@', &format!("@{},", silent.local_addr().unwrap()));
    let stage = Stage::new();
    let server = stage.serve(&flags.replace("/jobs", "/jobs/3"));
    server.wait_for_store();
    server.job("background", "a").is_working();
    let keyspace: String = store.primary.run(&["INFO", "keyspace"]);
    assert!(keyspace.contains("db3:") && !keyspace.contains("db0:"), "{keyspace}");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_wrong_name_or_password_is_logged_without_the_password() {
    let store = Deployment::sentinel(Transport::Plain);
    let stage = Stage::new();
    for (right, wrong, cause) in [
        ("/jobs", "/other", "/NAME that the sentinels monitor"),
        ("password=swordfish", "password=swordfish2", "WRONGPASS"),
        ("tasks:swordfish", "tasks:swordfish2", "WRONGPASS"),
    ] {
        stage.serve(&store.flags().replace(right, wrong)).is_refused_by_store(cause);
    }
}
