//! The ACL of docs/redis.md. Every server of a stage with a store runs under it, in other tests too.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::rig::{Setup, Stage, Valkey, acl};

/// The first argument of each `redis.call` and `redis.pcall` in the runtime's scripts.
fn commands_in_scripts() -> BTreeSet<String> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/src/tasks/redis");
    let mut commands = BTreeSet::new();
    for file in fs::read_dir(directory).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        for call in source.split("call('").skip(1) {
            commands.insert(call.split_once('\'').unwrap().0.to_lowercase());
        }
    }
    commands
}

/// Some are on paths that a test seldom takes.
#[test]
fn it_allows_every_command_of_the_scripts() {
    let rules = acl::rules_of("tasks");
    let commands = commands_in_scripts();
    assert!(commands.contains("time"));
    for command in commands {
        let rule = format!("+{command}");
        assert!(rules.split(' ').any(|it| it == rule), "docs/redis.md lacks {rule}");
    }
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn the_store_denies_a_server_nothing() {
    let stage = Stage::with_redis();
    let [here, there] = [(); 2].map(|()| stage.serve("--logs --capacity 1"));
    let cancelled = here.job("background", "a").task();
    assert!(there.job("background", "a").is_joined());
    there.job("background", "b").is("EXEC_BUSY");
    there.settle(there.cancel(&cancelled)).is("TASK_CANCELLED");
    fs::write(stage.path("build.sh"), "seq 20000").unwrap();
    let id = here.call("make", json!({})).data()["result_id"].clone();
    there.call("read_result", json!({"result_id": id})).is("OK");

    let store = stage.valkey();
    assert_eq!(store.run::<String>(&["CLIENT", "LIST"]).matches("user=tasks ").count(), 2);
    assert_eq!(store.denied_commands(), [""; 0]);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_command_that_it_lacks_is_named_in_the_log() {
    let stage = Stage::with_redis();
    stage.valkey().run::<()>(&["ACL", "SETUSER", "tasks", "-evalsha"]);
    stage.serve("").is_refused_by_store("evalsha");
    assert_eq!(stage.valkey().denied_commands(), ["evalsha"]);
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_store_that_quotes_the_password_does_not_get_it_into_the_log() {
    let store = Valkey::start_with(Setup::default().with("rename-command AUTH \"\""));
    let stage = Stage::new();
    let server = stage.serve(&format!("--redis {}", acl::with_account(&store.url())));
    server.is_refused_by_store("unknown command");
}
