//! Which URLs `TaskStore::redis` takes. It does not connect, so these need no store.

use failure_first::TaskStore;

#[test]
fn each_form_is_taken_and_debug_shows_no_password() {
    for url in [
        "redis://:hunter2@store",
        "redis://user:hunter2@store:6379/2?protocol=resp3&ignored=1",
        #[cfg(unix)]
        "redis+unix:///run/store.sock?pass=hunter2",
        "rediss://user:hunter2@store:6380/2?protocol=resp3",
        "valkeys://:hunter2@store",
        "redis+sentinel://:hunter2@one/jobs",
        "rediss+sentinel://user:hunter2@one:1,[::1],[::1]:3/jobs/2?sentinel_password=hunter2",
        "redis+cluster://one",
        "VALKEYS+CLUSTER://user:hunter2@,:@one:1,two:2/\n",
    ] {
        let store = TaskStore::redis(url).unwrap_or_else(|error| panic!("{url}: {error}"));
        assert!(!format!("{store:?}").contains("hunter2"));
    }
}

#[test]
fn a_mistake_is_refused_with_its_fix_and_without_the_password() {
    for (url, fix) in [
        ("", "write redis://"),
        ("redis+clutser://:hunter2@one", "+cluster://"),
        ("redis://:hunter2@one:1,two:2", "+cluster://"),
        ("rediss://:hunter2/x@store", "percent-encode"),
        ("rediss://:hunter2@store#insecure", "?ca_file=PATH"),
        ("rediss://store?password=hunter2", "option number 1 is none of ca_file"),
        ("redis://:hunter2@store?ca_file=ca.pem", "start it with rediss"),
        ("redis+cluster://:hunter2@one?key_file=key.pem", "start it with rediss"),
        ("redis+cluster://:hunter2@", "write redis+cluster://"),
        ("redis+cluster://:hunter2@one,,two", "write redis+cluster://"),
        ("rediss+cluster://:hunter2@one:port", "write rediss+cluster://"),
        ("rediss+cluster://:hunter2@one#insecure", "it has a #"),
        ("redis+cluster://one?sentinel_password=hunter2", "is none of"),
        ("redis+sentinel://:hunter2@one:1,two:2", "lacks the NAME"),
        ("redis+sentinel://:hunter2@one/jobs/two", "Invalid database number"),
        ("redis+sentinel://:x?hunter2@one/jobs", "percent-encode"),
        ("redis+sentinel://one/jobs?sentinel_password=x&hunter2", "option number 2"),
        ("redis+sentinel://one/jobs?sentinel_password=hunter2%ff", "not UTF-8"),
    ] {
        let error = TaskStore::redis(url).expect_err(url).to_string();
        assert!(error.contains(fix) && !error.contains("hunter2"), "{url}: {error}");
    }
}
