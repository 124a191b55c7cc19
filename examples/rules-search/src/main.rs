//! Serves a folder of rules on standard input and output.

use std::process::ExitCode;

const USAGE: &str = "Usage: rules-search [FOLDER]

Serves the Markdown rules in FOLDER over MCP on stdio. The default is the bundled samples.";

#[tokio::main]
async fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let server = match &arguments[..] {
        [] => rules_search::server(rules_search::SAMPLES),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        [folder] if !folder.as_encoded_bytes().starts_with(b"-") => rules_search::server(folder),
        _ => {
            eprintln!("error: expected one folder at most, got {arguments:?}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = server.serve_stdio().await {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
