//! Serves a folder of rules on standard input and output.

use std::process::ExitCode;

const USAGE: &str = "Usage: rules-search [--plain] [FOLDER]

Serves the Markdown rules in FOLDER over MCP on stdio. The default is the bundled samples.

  --plain  Give a rule's Markdown as it is, with no JSON around it";

#[tokio::main]
async fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let is_plain = arguments.iter().any(|argument| argument == "--plain");
    arguments.retain(|argument| argument != "--plain");
    let folder = match &arguments[..] {
        [] => rules_search::SAMPLES.as_ref(),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        [folder] if !folder.as_encoded_bytes().starts_with(b"-") => folder.as_os_str(),
        _ => {
            eprintln!("error: expected one folder at most, got {arguments:?}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    let server =
        if is_plain { rules_search::plain_server(folder) } else { rules_search::server(folder) };
    if let Err(error) = server.serve_stdio().await {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
