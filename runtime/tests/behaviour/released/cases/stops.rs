//! Work that is stopped within its call, and what it has to show.

use std::sync::Arc;
use std::time::Duration;

use failure_first::prelude::*;
use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{filler, server};
use crate::released::client::Client;
use crate::released::clock;
use crate::released::gate::Gate;
use crate::released::recording::Recording;

/// Longer than the `after` of these tools.
const PAST_THE_DEADLINE: Duration = Duration::from_secs(3);

/// Its fields are not in alphabetical order, so that a reply shows whether their order is kept.
#[derive(Serialize, JsonSchema)]
struct Row {
    word: String,
    log: Text,
    count: f32,
}

/// What a body has when it is told to stop.
#[derive(ToolInput)]
struct SoFar {
    /// A word.
    #[bounds(min_len = 1, max_len = 40)]
    word: String,
    /// The size of what comes with it.
    #[bounds(min = 0, max = 2_000)]
    size: usize,
    /// A token.
    #[bounds(min_len = 1, max_len = 40, secret)]
    #[expect(dead_code, reason = "it only makes the word a secret")]
    token: Option<String>,
}

impl SoFar {
    fn row(&self) -> Row {
        Row { word: self.word.clone(), log: filler(self.size).into(), count: 0.1 }
    }
}

#[derive(Default)]
pub struct Stops {
    gate: Gate,
}

#[toolbox]
impl Stops {
    /// Never ends.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn endless_read(&self) {
        self.gate.pass().await;
    }

    /// Never ends, after a first step.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn endless_write(
        &self,
        /// The first step.
        so_far: SoFar,
        context: Context,
    ) {
        context.partial(so_far.row());
        self.gate.pass().await;
    }

    /// Never gets past its second item.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 900)
    )]
    async fn endless_batch(&self) -> Batch<u8> {
        let batch = Batch::new(["first", "second", "third"]);
        batch.succeed(0, 1);
        batch.start(1);
        self.gate.pass().await;
        batch
    }

    /// Finds some numbers, and then no more.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 9, max_bytes = 512)
    )]
    async fn endless_list(
        self: Arc<Self>,
        /// How many it finds.
        #[bounds(min = 0, max = 5)]
        count: u8,
    ) -> Lazy<u8> {
        let never = stream::once(async move {
            self.gate.pass().await;
            0
        });
        Lazy::stream(stream::iter(0..count).chain(never))
    }

    /// Blocks, so that it cannot be stopped.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn deaf(&self, context: Context) {
        context.partial(["one row"]);
        self.gate.pass_blocking();
    }

    /// Returns a value once it is told to stop.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn late_value(
        &self,
        /// What it has by then.
        so_far: SoFar,
        context: Context,
    ) -> Json<Row> {
        self.gate.block_until_cancelled(&context);
        Json(so_far.row())
    }

    /// Returns a list once it is told to stop.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_items = 2, max_bytes = 512)
    )]
    fn late_list(
        &self,
        /// What it has by then.
        so_far: SoFar,
        context: Context,
    ) -> Vec<Row> {
        self.gate.block_until_cancelled(&context);
        vec![so_far.row(), so_far.row(), so_far.row()]
    }

    /// Returns a text once it is told to stop.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn late_text(
        &self,
        /// What it has by then.
        so_far: SoFar,
        context: Context,
    ) -> String {
        self.gate.block_until_cancelled(&context);
        format!("{}\t{}", so_far.word, filler(so_far.size))
    }

    /// Returns a batch once it is told to stop.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 900)
    )]
    fn late_batch(
        &self,
        /// What it has by then.
        so_far: SoFar,
        context: Context,
    ) -> Batch<Row> {
        let batch = Batch::new(["first", &so_far.word]);
        batch.succeed(0, so_far.row());
        self.gate.block_until_cancelled(&context);
        batch
    }

    /// Returns a link once it is told to stop.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn late_link(&self, context: Context) -> Link {
        self.gate.block_until_cancelled(&context);
        Link::new("file:///chart.csv", "chart.csv")
    }

    /// Cancels itself, and then returns.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn give_up(
        /// What it returns.
        with: Leftover,
        context: Context,
    ) -> Result<Json<Option<u8>>, Failure> {
        context.cancel();
        let stop = context.check_cancelled().unwrap_err();
        match with {
            Leftover::Number => Ok(Json(Some(7))),
            Leftover::Null => Ok(Json(None)),
            Leftover::Stop => Err(stop),
            Leftover::Failure => Err(Failure::rejected("it was too much", "Ask for less.")),
            Leftover::PartialAndNumber => {
                context.partial("the account");
                Ok(Json(Some(7)))
            }
        }
    }
}

#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
enum Leftover {
    /// A number.
    Number,
    /// Nothing.
    Null,
    /// The error of `check_cancelled`.
    Stop,
    /// A failure of its own.
    Failure,
    /// A number, after it has given an account.
    PartialAndNumber,
}

pub async fn record(recording: &Recording) {
    let stops = Arc::new(Stops::default());
    let mut client = Client::new(recording, server(Stops::tools(stops.clone()))).await;
    let mut time_out = async |tool: &str, arguments: Value| {
        client.send_call(tool, arguments).await;
        stops.gate.reached().await;
        clock::jump(PAST_THE_DEADLINE).await;
        client.receive().await;
    };

    for tool in ["endless_read", "endless_batch", "late_link"] {
        recording.case(tool);
        time_out(tool, json!({})).await;
    }
    recording.case("a lazy list at its deadline, with items and without");
    time_out("endless_list", json!({"count": 2})).await;
    time_out("endless_list", json!({"count": 0})).await;
    for tool in ["endless_write", "late_value", "late_list", "late_text", "late_batch"] {
        recording.case(tool);
        time_out(tool, json!({"so_far": {"word": "plain", "size": 1}})).await;
        recording.case(&format!("{tool}, with a secret"));
        let so_far = json!({"word": "opensesame", "size": 1, "token": "opensesame"});
        time_out(tool, json!({"so_far": so_far})).await;
        for size in [300, 420, 2_000] {
            recording.case(&format!("{tool}, with {size} bytes"));
            time_out(tool, json!({"so_far": {"word": "plain", "size": size}})).await;
        }
    }
    recording.case("a secret that is a word of the library's own sentence");
    let so_far = json!({"word": "plain", "size": 1, "token": "work"});
    time_out("endless_write", json!({"so_far": so_far})).await;

    for leftover in ["number", "null", "stop", "failure", "partial_and_number"] {
        recording.case(&format!("a body that cancels itself, and returns: {leftover}"));
        client.call("give_up", json!({"with": leftover})).await;
    }

    recording.case("work that would not stop, on a server without tasks");
    client.send_call("deaf", json!({})).await;
    stops.gate.reached().await;
    clock::run_until(client.receive()).await;
    stops.gate.open();
}
