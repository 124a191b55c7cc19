//! [`assert_contract`], which holds a server to its file.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::{env, fs};

use failure_first::__private::describe_tools;
use failure_first::Server;
use failure_first::testing::Client;
use serde_json::{Value, json};

use super::{Changes, Class, Snapshot, diff};

const UPDATE: &str = "FAILURE_FIRST_UPDATE";

/// Fails a test if the tools of `server` differ from the contract file at `path`.
///
/// The message classes each change as *breaking*, *behaviour* or *wording*. To accept them, run the
/// test with `FAILURE_FIRST_UPDATE=1`, and commit the file. A file that does not exist is written.
/// Where the variable `CI` is set, nothing is ever written, and a missing file fails.
///
/// ```no_run
/// # async fn test(server: failure_first::Server) {
/// failure_first_verify::assert_contract(&server, "contract.lock").await;
/// # }
/// ```
///
/// # Panics
///
/// If anything has changed, if the server does not start, or if the file cannot be read or written.
pub async fn assert_contract(server: &Server, path: impl AsRef<Path>) {
    let current = match snapshot_of(server).await {
        Ok(current) => current,
        Err(error) => panic!("the server does not start: {error}"),
    };
    match check(&current, path.as_ref()) {
        Ok(None) => {}
        // The test harness would hide what `eprintln!` prints in a test that passes.
        Ok(Some(note)) => _ = writeln!(io::stderr(), "{note}"),
        Err(message) => panic!("{message}"),
    }
}

pub(super) async fn snapshot_of(server: &Server) -> Result<Snapshot, failure_first::Error> {
    let client = Client::connect(server.clone()).await?;
    // Only a client is shown the tools of a wrapped handler, and the groups of `enable_tools`.
    let mut tools = BTreeMap::new();
    for tool in client.tools().await {
        tools.insert(tool.name.clone(), tool);
    }
    for described in describe_tools(server) {
        let mut tool = described.listing;
        if let Some(listed) = tools.remove(&tool.name) {
            tool.description = listed.description;
        }
        tools.insert(tool.name.clone(), tool);
    }
    let tools: Vec<Value> = tools.values().map(|tool| json!(tool)).collect();
    let instructions = client.peer().peer_info().and_then(|info| info.instructions.clone());
    Ok(Snapshot::from_listing(&tools, instructions.as_deref()))
}

/// Gives a note if it wrote the file, and the message to fail with as the error.
fn check(current: &Snapshot, path: &Path) -> Result<Option<String>, String> {
    let name = path.display();
    let is_ci = is_set("CI");
    let is_update = is_set(UPDATE);
    if is_update && is_ci {
        return Err(format!(
            "{UPDATE} is refused where CI is set, as it would accept any change unseen. \
             Update {name} on your own machine, and commit it."
        ));
    }
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() != ErrorKind::NotFound => {
            return Err(format!("cannot read {name}: {error}"));
        }
        Err(_) if is_ci => {
            return Err(format!(
                "{name} is missing, and is not written where CI is set. \
                 Run this test on your own machine, and commit the file."
            ));
        }
        Err(_) => return write(current, path, format!("Wrote {name}. Read it, and commit it.")),
    };
    let committed = match Snapshot::from_bytes(&bytes) {
        Ok(committed) => committed,
        Err(error) if is_update && !error.is_newer_version() => {
            return write(current, path, format!("Rewrote {name}, which could not be read."));
        }
        Err(error) => return Err(format!("{name}: {error}")),
    };
    let changes = diff(&committed, current);
    if changes.is_empty() {
        Ok(None)
    } else if is_update {
        write(current, path, format!("Rewrote {name}.\n\n{changes}"))
    } else {
        Err(format!("the tools differ from {name}.\n\n{changes}\n\n{}", how_to_accept(&changes)))
    }
}

fn how_to_accept(changes: &Changes) -> String {
    let warning = if changes.worst() == Some(Class::Breaking) {
        "A breaking change can fail a caller that works today. "
    } else {
        ""
    };
    format!("{warning}If this is meant, run the test with {UPDATE}=1, and commit the file.")
}

fn write(current: &Snapshot, path: &Path, note: String) -> Result<Option<String>, String> {
    let failed = |error| format!("cannot write {}: {error}", path.display());
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(failed)?;
    }
    fs::write(path, current.to_text()).map_err(failed)?;
    Ok(Some(note))
}

fn is_set(variable: &str) -> bool {
    let is_off = |value: &std::ffi::OsStr| {
        ["", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off))
    };
    env::var_os(variable).is_some_and(|value| !is_off(&value))
}
