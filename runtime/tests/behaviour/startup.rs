//! What only a running program can check, it checks before it serves.

use failure_first::prelude::*;
use rmcp::ServiceExt;

use crate::session::server;
use crate::tool;

tool!(
    async fn plain() {}
);

tool!(
    async fn task_status() {}
);

/// Takes a while.
#[failure_first_tool(effect(read_only), timeout(async, max_run = "1s"), truncate(max_bytes = 512))]
async fn slow() {}

tool!(
    async fn careless(
        /// A name.
        #[bounds(min_len = 1, max_len = 9, pattern = "^[a-z]+$", default = "Bad", example = "x".repeat(10))]
        _name: String,
    ) {
    }
);

mod elsewhere {
    /// Has the name of a tool, but is none.
    pub async fn careless() {}
}

#[test]
fn each_mistake_is_named_with_its_fix() {
    for (tools, expected) in [
        (tools![plain, plain], &["duplicate tool name `plain`", ".prefixed("][..]),
        (tools![slow, task_status], &["duplicate tool name `task_status`"]),
        (tools![plain].prefixed("my tools"), &["refuse the tool name \"my tools_plain\""]),
        (tools![plain].prefixed(&"p".repeat(60)), &["within 64 characters"]),
        (
            tools![careless],
            &["its own default: field '_name' expected text matching", "its own example"],
        ),
        (tools![elsewhere::careless], &["`careless` in tools![..] is not the tool of that name"]),
    ] {
        let error = server(tools).check().unwrap_err().to_string();
        expected.iter().for_each(|part| assert!(error.contains(part), "{part} is not in: {error}"));
    }
    server(tools![plain, task_status]).check().unwrap();
    server(tools![slow]).with_tools(tools![slow].prefixed("more")).check().unwrap();
}

#[tokio::test]
async fn on_a_transport_of_the_authors_own_the_handshake_fails() {
    let (ours, theirs) = tokio::io::duplex(4096);
    tokio::spawn(server(tools![plain]).with_tools(tools![plain]).serve(theirs));
    let error = ().serve(ours).await.expect_err("it must not start").to_string();
    assert!(error.contains("duplicate tool name `plain`"), "{error}");
}
