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

fn server() -> Result<Server, anyhow::Error> {
    let plain = plain::Plain::new();
    let log_level = plain.log_level();
    let server = Server::new("conformance", env!("CARGO_PKG_VERSION")).wrapping(plain);
    let handle = server.handle();
    scenarios::add_documents(&handle)?;
    Ok(server.with_tools(scenarios::tools(handle, log_level).and(replies::tools())))
}

async fn serve(address: Option<&str>) -> Result<(), anyhow::Error> {
    let server = server()?;
    match address {
        Some(address) => server.serve_http(address).await?,
        None => server.serve_stdio().await?,
    }
    Ok(())
}

#[cfg(test)]
mod contract {
    use failure_first_verify::assert_contract;

    #[tokio::test]
    async fn the_contract_has_not_changed() {
        assert_contract(&super::server().unwrap(), "contract.lock").await;
    }
}

#[cfg(test)]
mod evidence {
    use failure_first_verify::Verifier;
    use serde_json::json;

    #[tokio::test]
    async fn only_the_tools_that_are_faulty_on_purpose_are_broken() {
        let mut verifier =
            Verifier::new(super::server().unwrap()).example("any_json", json!({"text": "[]"}));
        for tool in ["kept_log", "kept_numbers", "kept_batch", "kept_report", "kept_failure"] {
            verifier = verifier.example(tool, json!({}));
        }
        let report = verifier.run().await;

        let evidence = report.to_json();
        let mut broken = Vec::new();
        for tool in evidence["tools"].as_array().unwrap() {
            let cells = tool.as_object().unwrap().values();
            let findings = cells.filter_map(|cell| cell["findings"].as_array()).flatten();
            broken.extend(
                findings.map(|finding| json!([tool["name"], finding["rule"], finding["call"]])),
            );
        }
        let on_purpose = [
            json!(["divide", "invalid_output", {"dividend": 0, "divisor": 0}]),
            json!(["plain_blank", "invalid_output", {}]),
            json!(["fail", "internal_error", {"how": "panic"}]),
        ];
        assert_eq!(broken, on_purpose, "{report}");
        assert_eq!(evidence["problems"], json!([]));
    }
}
