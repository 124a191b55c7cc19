//! The server that the official conformance suite and the official clients are run against.
// The suite covers logging and sampling, which the modern revision deprecates.
#![allow(deprecated)]

mod assets;
mod plain;
mod replies;
mod scenarios;
mod wire;

use std::process::ExitCode;

use failure_first::Server;

const USAGE: &str = "\
Usage: conformance [--http ADDRESS]

Serves on stdio or, with --http, at http://ADDRESS/mcp. Port 0 takes a free port.";

#[tokio::main]
async fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    let outcome = match &*Vec::from_iter(arguments.iter().map(String::as_str)) {
        [] => serve(None).await,
        ["--http", address] => serve(Some(address)).await,
        ["--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        other => Err(anyhow::anyhow!("cannot use the arguments {other:?}\n\n{USAGE}")),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("conformance: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(address: Option<&str>) -> Result<(), anyhow::Error> {
    let plain = plain::Plain::new();
    let log_level = plain.log_level();
    let server = Server::new("conformance", env!("CARGO_PKG_VERSION")).wrapping(plain);
    let handle = server.handle();
    scenarios::add_documents(&handle)?;
    let server = server.with_tools(scenarios::tools(handle, log_level).and(replies::tools()));
    match address {
        Some(address) => server.serve_http(address).await?,
        None => server.serve_stdio().await?,
    }
    Ok(())
}
