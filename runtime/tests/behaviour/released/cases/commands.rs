//! `CommandOutput`.

use failure_first::CommandOutput;
use failure_first::prelude::*;
use serde_json::json;

use super::server;
use crate::released::client::Client;
use crate::released::recording::Recording;

struct Commands;

#[toolbox]
impl Commands {
    /// Runs a script, with "input" as its input.
    #[failure_first_tool(effect(additive), timeout(cancel, after = "2s"), truncate(max_bytes = 512, keep = ends))]
    async fn run(
        /// The program.
        #[bounds(min_len = 1, max_len = 50, default = "sh")]
        program: String,
        /// The script.
        #[bounds(min_len = 1, max_len = 200)]
        script: String,
        context: Context,
    ) -> Result<Json<CommandOutput>, Failure> {
        context.command(program).args(["-c", &script]).stdin("input").output().await.map(Json)
    }

    /// Gives the ends of a long output.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    fn output_with_gap(context: Context) -> Result<Text, Failure> {
        let command = context.command("sh").args(["-c", COUNT]).max_output(20);
        Ok(command.output_blocking()?.stdout)
    }
}

const COUNT: &str = "i=0; while [ $i -lt 500 ]; do echo $i; i=$((i + 1)); done";

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Commands::tools(Commands))).await;

    recording.case("both streams and an exit code");
    client.call("run", json!({"script": "cat; echo trouble >&2; exit 3"})).await;
    recording.case("a signal");
    client.call("run", json!({"script": "kill -9 $$"})).await;
    recording.case("a long output");
    client.call("run", json!({"script": COUNT})).await;
    recording.case("an output with a gap, as the text of the reply");
    client.call("output_with_gap", json!({})).await;
    recording.case("a program that does not exist");
    client.call("run", json!({"program": "/no/such/program", "script": "true"})).await;
}
