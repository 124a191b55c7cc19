//! `call`: one request to any server.

use std::time::Duration;

use clap::{Args, Subcommand};
use rmcp::model::JsonObject;
use serde_json::{Value, json};

use crate::program::client::{Breakdown, Client, Reply, ServerOptions, parse_seconds};
use crate::program::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    server: ServerOptions,
    /// How long to wait for each answer, the handshake included
    #[arg(long, global = true, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    timeout: Duration,
    #[command(subcommand)]
    request: Request,
}

#[derive(Subcommand)]
enum Request {
    /// List the server's tools, from every page
    #[command(name = "tools/list")]
    List,
    /// Call one tool
    #[command(name = "tools/call")]
    Call {
        /// The tool's name
        name: String,
        /// Its arguments, as a JSON object
        #[arg(value_name = "JSON", default_value = "{}", value_parser = parse_arguments)]
        arguments: JsonObject,
    },
}

/// Prints the server's answer as JSON, and returns the exit code.
pub async fn run(options: Options) -> anyhow::Result<u8> {
    let server = options.server.server()?;
    let mut client = Client::start(&server, options.timeout).await?;
    let reply = send(&mut client, options.request, options.timeout).await;
    let stray = client.stray_output();
    client.close().await;

    let reply = reply?.map_error_text(|text| server.conceal(text));
    if let Some(stray) = stray {
        eprintln!("warning: {stray}. Send logs to stderr.");
    }
    terminal::print_json(reply.body())?;
    match &reply {
        Reply::Error(_) => eprintln!("RPC_ERROR: {}", terminal::excerpt(&reply.text(), 300)),
        _ if reply.is_error() => eprintln!("TOOL_ERROR: {}", terminal::excerpt(&reply.text(), 300)),
        _ => {}
    }
    Ok(reply.exit_code())
}

async fn send(client: &mut Client, request: Request, limit: Duration) -> Result<Reply, Breakdown> {
    match request {
        Request::List => {
            let tools = client.list_tools(limit).await?;
            Ok(Reply::Result(json!({ "tools": tools })))
        }
        Request::Call { name, arguments } => client.call_tool(&name, arguments, limit).await,
    }
}

fn parse_arguments(text: &str) -> Result<JsonObject, String> {
    let cause = match serde_json::from_str(text) {
        Ok(Value::Object(arguments)) => return Ok(arguments),
        Ok(_) => "not an object".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(format!(r#"{cause}. Give a JSON object in single quotes, such as '{{"query":"a"}}'"#))
}
