//! The command line of `agent-eval`.

use std::env;
use std::path::PathBuf;

use agent_eval::arm::Arm;
use agent_eval::model::{Calling, Endpoint, Model};
use agent_eval::{record, report, run, task};
use anyhow::Result;
use clap::{Args, Parser, ValueEnum};
use serde_json::{Map, Value};

/// Has a model call the same tools behind plain rmcp and behind failure-first.
#[derive(Parser)]
enum Command {
    /// Plays the tasks and prints the report. An API key is read from OPENAI_API_KEY.
    Run(Run),
    /// Prints one report on the results of several runs.
    Report {
        /// Files that `run` wrote.
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
}

#[derive(Args)]
struct Run {
    /// The address of an OpenAI-compatible API, such as http://127.0.0.1:8080/v1.
    #[arg(long, env = "OPENAI_BASE_URL")]
    base_url: String,
    /// The model's name at that address.
    #[arg(long, env = "OPENAI_MODEL")]
    model: String,
    /// How the model calls tools.
    #[arg(long, default_value = "native")]
    calling: Calling,
    /// A JSON object to add to every request, such as '{"max_tokens": 96}'. A null removes a member.
    #[arg(long, default_value = "{}", value_parser = json_object)]
    settings: Map<String, Value>,
    /// `main`, `confirmation`, or the path of a TOML file.
    #[arg(long, default_value = "main")]
    tasks: String,
    /// Runs one arm and not both.
    #[arg(long)]
    arm: Option<Arm>,
    /// The results file. What it already holds is not run again.
    #[arg(long)]
    out: PathBuf,
}

fn json_object(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(text).map_err(|error| format!("{error}; write a JSON object"))
}

#[tokio::main]
async fn main() -> Result<()> {
    let files = match Command::parse() {
        Command::Report { files } => files,
        Command::Run(options) => {
            let model = Model {
                endpoint: Endpoint::new(&options.base_url, env::var("OPENAI_API_KEY").ok())?,
                name: options.model,
                calling: options.calling,
                settings: options.settings,
            };
            let arms = options.arm.as_ref().map_or(Arm::value_variants(), std::slice::from_ref);
            run::run(&model, arms, &task::load(&options.tasks)?, &options.out).await?;
            vec![options.out]
        }
    };
    let mut records = Vec::new();
    for file in &files {
        records.extend(record::read(file)?);
    }
    print!("{}", report::render(&records)?);
    Ok(())
}
