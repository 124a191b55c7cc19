//! `testing::check_boundaries`.

use std::collections::{BTreeMap, BTreeSet};

use failure_first::prelude::*;
use failure_first::testing::check_boundaries;

use crate::session::server;
use crate::tool;

#[derive(ToolInput)]
struct Part {
    /// Its weight.
    #[bounds(min = -0.5, max = f64::MAX)]
    _weight: f64,
    /// Its parts.
    #[bounds(min_items = 0, max_items = 2)]
    _parts: Vec<Part>,
}

/// Must never run.
#[failure_first_tool(
    effect(destructive),
    timeout(cancel, after = "30s"),
    truncate(max_bytes = 512)
)]
async fn demolish(
    /// A code.
    #[bounds(min_len = 3, max_len = 3, pattern = "^[A-Z]+$", example = "ABC")]
    _code: String,
    /// Ids.
    #[bounds(min_items = 2, max_items = 4, each(min = 0, max = u64::MAX))]
    _ids: BTreeSet<u64>,
    /// Parts by name.
    #[bounds(min_items = 1, max_items = 3, keys(min_len = 1, max_len = 4))]
    _named: BTreeMap<String, Part>,
    /// A part.
    _part: Option<Part>,
    /// Anything.
    #[bounds(max_bytes = 10)]
    _extra: Option<serde_json::Value>,
) {
    std::process::abort();
}

tool!(
    async fn share(
        /** People. */
        #[bounds(min = 0, max = 9)]
        among: u8,
    ) -> u8 {
        100 / among
    }
);

tool!(
    async fn upload(
        /** Data. */
        #[bounds(min_len = 0, max_len = 5_000)]
        data: String,
    ) -> usize {
        data.len()
    }
);

#[tokio::test]
async fn a_sound_contract_passes_without_running_a_body_that_writes() {
    let tried = check_boundaries(&server(tools![demolish, upload]).read_only()).await.unwrap();
    assert!(tried > 50, "{tried}");
}

#[tokio::test]
async fn a_panic_at_a_bound_and_a_bound_out_of_reach_are_found() {
    let error = check_boundaries(&server(tools![share, upload]).with_max_argument_bytes(1_000))
        .await
        .unwrap_err()
        .to_string();
    assert!(
        error.contains(
            "share {\"among\":0}: expected a result or a classed failure, got EXEC_INTERNAL"
        ),
        "{error}"
    );
    assert!(error.contains("expected 'data' to be accepted, got PARAM_OUT_OF_RANGE"), "{error}");
    assert!(!error.contains("\"among\":9"), "{error}");
}
