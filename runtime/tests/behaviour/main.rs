//! A call in, the reply out: through rmcp's client, to a server in this process.

mod adoption;
mod arguments;
mod batches;
mod boundaries;
mod clients;
#[cfg(unix)]
mod commands;
mod derived;
mod details;
mod differential;
mod enums;
mod error_classes;
mod extractors;
mod failures;
mod fairness;
mod limits;
mod listing;
mod live;
mod media;
mod next_calls;
mod operator_limits;
mod outputs;
mod paging;
mod paused_clock;
mod plain;
mod plain_tasks;
mod policy;
mod redis_urls;
mod released;
mod remedies;
mod repairs;
mod rmcp_keys;
mod rmcp_outputs;
mod session;
mod slow_checks;
mod spawning;
mod startup;
mod statuses;
mod store;
mod structs;
mod text_cursors;
mod toolbox_keys;

/// The least that passes for a PNG, and the same in base64.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0";
const PNG_BASE64: &str = "iVBORw0KGgoA";

/// Declares a read-only tool with limits that a test does not care about, or with `truncate(..)`.
macro_rules! tool {
    ($(truncate $truncate:tt)? $(with($($more:tt)*))? async fn $($function:tt)*) => {
        $crate::tool!(@ [$($truncate)? (max_bytes = 8_000)] [$($($more)*)?] $($function)*);
    };
    (@ [$truncate:tt $($unused:tt)?] [$($more:tt)*] $($function:tt)*) => {
        /// A tool for a test.
        #[failure_first::failure_first_tool(
            effect(read_only), timeout(cancel, after = "30s"), truncate $truncate, $($more)*
        )]
        async fn $($function)*
    };
}
use tool;
