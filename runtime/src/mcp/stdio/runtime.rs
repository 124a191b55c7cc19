//! Which runtime the protocol gets.
//!
//! The library's own is the cheaper. But it has one thread, on which `block_in_place` panics and
//! whatever blocks stops every deadline.

use std::sync::Arc;

use tokio::runtime::{Handle, RuntimeFlavor};

use crate::mcp::Server;

pub(super) fn protocol_runtime(server: &Server) -> Handle {
    let authors = Handle::current();
    // A program on one thread may have a subscriber that is that thread's alone.
    if authors.runtime_flavor() == RuntimeFlavor::CurrentThread || runs_authors_code(server) {
        return authors;
    }
    server.dispatcher.executor.start_driver().unwrap_or(authors)
}

/// Whether the author's code, other than a body, may run where a request was read.
fn runs_authors_code(server: &Server) -> bool {
    // A clone can still give a handle, and that a prompt.
    let has_clone = Arc::strong_count(&server.documents) > 1;
    server.wrapped.is_some()
        || !server.dispatcher.policy.rules.is_empty()
        || !server.settings.observers.is_empty()
        || server.documents.has_handle()
        || has_clone
        || server.dispatcher.catalog.all().iter().any(|tool| tool.checking.has_conversion)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use failure_first_macros::{ToolInput, failure_first_tool, tool_set};
    use rmcp::handler::server::wrapper::Parameters;

    use super::*;
    use crate::input::ToolInput;

    #[derive(ToolInput, PartialEq, Eq, PartialOrd, Ord)]
    #[tool_input(crate = crate)]
    #[serde(from = "bool")]
    struct Switch;

    impl From<bool> for Switch {
        fn from(_: bool) -> Self {
            Self
        }
    }

    #[derive(ToolInput)]
    #[tool_input(crate = crate)]
    struct Holder<T> {
        /// Anything.
        _held: T,
    }

    /// Takes a flag as it is.
    #[failure_first_tool(
        crate = crate,
        effect(read_only),
        timeout(continue, after = "1s", max_run = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn plain(#[serde(flatten)] _flag: Holder<Holder<bool>>) {}

    /// Converts a flag.
    #[failure_first_tool(
        crate = crate,
        effect(read_only),
        timeout(cancel, after = "1s"),
        truncate(max_bytes = 512)
    )]
    async fn converting(#[serde(flatten)] _flag: Holder<Holder<Switch>>) {}

    #[test]
    fn a_server_gets_the_librarys_runtime_until_one_tool_has_a_conversion() {
        let server = Server::new("test", "1.0.0").with_tools(tool_set![crate; plain]);
        assert!(!runs_authors_code(&server));
        assert!(runs_authors_code(&server.with_tools(tool_set![crate; converting])));
    }

    #[test]
    fn a_conversion_is_found_in_any_container() {
        fn in_containers<T: ToolInput + Ord + Sync>() -> [bool; 6] {
            [
                <Option<T>>::IS_CONVERTED,
                <Arc<[T]>>::IS_CONVERTED,
                <BTreeSet<Box<T>>>::IS_CONVERTED,
                <BTreeMap<T, bool>>::IS_CONVERTED,
                <BTreeMap<String, Vec<T>>>::IS_CONVERTED,
                <Parameters<T>>::IS_CONVERTED,
            ]
        }
        assert_eq!(in_containers::<Switch>(), [true; 6]);
        assert_eq!(in_containers::<bool>(), [false; 6]);
    }
}
