//! Batches that lose an item.

use failure_first::prelude::*;
use serde_json::json;

use crate::{assert_says, only_finding, verifier};

#[tokio::test]
async fn an_input_that_is_dropped_before_the_batch_is_found() {
    /// Looks users up.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 4_000)
    )]
    async fn look_up(
        /// Their ids.
        #[bounds(min_items = 1, max_items = 20, each(min = 1, max = 1_000))]
        ids: Vec<u32>,
    ) -> Batch<u32> {
        Batch::run(ids.into_iter().filter(|id| *id <= 500), async |id| Ok::<_, Failure>(id)).await
    }

    let finding = only_finding(&verifier(tools![look_up]).run().await, "partial", "dropped_input");
    assert_eq!(finding["call"], json!({"ids": [501]}));
    assert_eq!(finding["cause"], "'ids' has 1 item, but the reply accounts for 0");
}

#[tokio::test]
async fn inputs_past_a_hidden_cap_are_found_inside_a_struct() {
    #[derive(ToolInput)]
    struct Query {
        /// The ids.
        #[bounds(min_items = 1, max_items = 20, each(min = 1, max = 1_000))]
        ids: Vec<u32>,
    }

    /// Looks users up.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 4_000)
    )]
    async fn look_up(
        /// Whom to look up.
        query: Query,
    ) -> Batch<u32> {
        Batch::run_blocking(query.ids.into_iter().take(3), Ok::<_, Failure>)
    }

    let finding = only_finding(&verifier(tools![look_up]).run().await, "partial", "dropped_input");
    assert_eq!(finding["call"], json!({"query": {"ids": [1, 2, 3, 4]}}));
}

/// Deletes files, by a function that may be at fault.
struct Files(fn(&Batch<()>, usize, &str));

#[toolbox(timeout(cancel, after = "1h"), truncate(max_bytes = 4_000))]
impl Files {
    /// Deletes files.
    #[failure_first_tool(effect(destructive))]
    async fn delete(
        &self,
        /// Their names.
        #[bounds(min_items = 1, max_items = 20, each(min_len = 1, max_len = 20))]
        names: Vec<String>,
    ) -> Batch<()> {
        let batch = Batch::new(&names);
        names.iter().enumerate().for_each(|(index, name)| self.0(&batch, index, name));
        batch
    }
}

#[tokio::test]
async fn an_item_without_an_outcome_is_found_and_a_write_is_shown_with_its_example() {
    let passes_over = Files(|batch, index, name| {
        if name != "locked" {
            batch.succeed(index, ());
        }
    });
    let forgets = Files(|batch, index, name| {
        batch.start(index);
        if name != "locked" {
            batch.succeed(index, ());
        }
    });
    let example = json!({"names": ["first", "locked", "last"]});
    for (files, words) in [(passes_over, "NOT_ATTEMPTED"), (forgets, "never recorded")] {
        let report = verifier(Files::tools(files)).example("delete", example.clone()).run().await;
        let finding = only_finding(&report, "partial", "unaccounted_item");
        assert_says(&finding["cause"], words);
        assert_eq!(finding["call"], example);
    }
}

#[tokio::test]
async fn to_give_up_after_a_failure_is_no_fault() {
    let gives_up = Files(|batch, index, _| match index {
        0 => batch.succeed(index, ()),
        1 => batch.fail(index, Failure::denied("it is locked", "Unlock it.")),
        _ => {}
    });
    let example = json!({"names": ["first", "locked", "last"]});
    let report = verifier(Files::tools(gives_up)).example("delete", example).run().await;
    assert!(report.is_complete(), "{report}");
}

#[tokio::test]
async fn a_batch_that_is_made_only_after_its_work_is_found() {
    /// Sends invitations.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 4_000)
    )]
    async fn invite(
        /// Whom to invite.
        #[bounds(min_items = 1, max_items = 20, each(min_len = 1, max_len = 20))]
        names: Vec<String>,
    ) -> Batch<()> {
        for _ in &names {
            tokio::task::yield_now().await;
        }
        Batch::run_blocking(names, |_| Ok::<_, Failure>(()))
    }

    let report =
        verifier(tools![invite]).example("invite", json!({"names": ["a", "b"]})).run().await;
    only_finding(&report, "partial", "no_account_at_stop");
}

#[tokio::test]
async fn a_list_that_is_not_the_inputs_is_not_held_against_the_batch() {
    /// Checks the services.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 4_000)
    )]
    async fn check(
        /// The services to leave out.
        #[bounds(min_items = 0, max_items = 20, each(min_len = 1, max_len = 20))]
        exclude: Vec<String>,
    ) -> Batch<()> {
        let services =
            ["web", "mail", "db"].into_iter().filter(|name| !exclude.iter().any(|it| it == name));
        Batch::run_blocking(services, |_| Ok::<_, Failure>(()))
    }

    let report = verifier(tools![check]).run().await;
    assert!(report.is_complete(), "{report}");
}
