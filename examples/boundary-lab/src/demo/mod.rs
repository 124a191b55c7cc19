//! `boundary-lab` with no command: each failure on both servers, side by side.

mod columns;
mod trial;
mod view;

use std::fs;
use std::path::Path;

use anyhow::Context;
use failure_first_verify::program::terminal;
use rmcp::model::JsonObject;
use rmcp::object;
use serde::Serialize;
use tokio_util::task::AbortOnDropHandle;

use self::trial::{Side, Trial};

const EVIDENCE: &str = "evidence";

/// One way to fail, and the call that brings it about.
#[derive(Serialize)]
struct Case {
    class: &'static str,
    #[serde(skip)]
    title: &'static str,
    tool: &'static str,
    arguments: JsonObject,
}

/// What is written to `evidence/{class}.json`.
#[derive(Serialize)]
struct Evidence {
    #[serde(flatten)]
    case: Case,
    naive: Trial,
    failure_first: Trial,
    #[serde(skip_serializing_if = "Option::is_none")]
    modes: Option<Modes>,
}

/// The same slow work under each timeout mode.
#[derive(Serialize)]
struct Modes {
    cancel: Trial,
    r#continue: Trial,
    r#async: Trial,
}

fn cases() -> [Case; 5] {
    let case = |class, title, tool, arguments| Case { class, title, tool, arguments };
    [
        case(
            "param_mismatch",
            "Parameter mismatch",
            "fail_param_mismatch",
            object!({"query": 123}),
        ),
        case(
            "exec_failure",
            "Execution failure",
            "fail_exec_failure",
            object!({"path": "/nonexistent/file"}),
        ),
        case("timeout", "Timeout", "fail_timeout", object!({"seconds": 10})),
        case(
            "silent_truncation",
            "Silent truncation",
            "fail_silent_truncation",
            object!({"count": 10_000, "limit": 100}),
        ),
        case(
            "partial_success",
            "Partial success",
            "fail_partial_success",
            object!({"items": ["a", "b", "c", "d"]}),
        ),
    ]
}

pub async fn run() -> anyhow::Result<u8> {
    const UNWRITABLE: &str = "Run boundary-lab in a directory where it can write";
    fs::create_dir_all(EVIDENCE)
        .with_context(|| format!("cannot create {EVIDENCE}/. {UNWRITABLE}"))?;
    eprintln!("Calling both servers. The slow work takes 10 s.");

    let gathering = cases().map(|case| AbortOnDropHandle::new(tokio::spawn(gather(case))));
    let width = columns::terminal_width();
    for (number, evidence) in (1..).zip(gathering) {
        let evidence = evidence.await??;
        let file = Path::new(EVIDENCE).join(evidence.case.class).with_extension("json");
        fs::write(&file, serde_json::to_string_pretty(&evidence)? + "\n")
            .with_context(|| format!("cannot write {}. {UNWRITABLE}", file.display()))?;
        terminal::print(&view::section(number, &evidence, width))?;
    }
    terminal::print(&format!("Whole requests, replies, logs and times are in {EVIDENCE}/."))?;
    Ok(0)
}

async fn gather(case: Case) -> anyhow::Result<Evidence> {
    let try_on = |side, tool| Trial::run(side, tool, case.arguments.clone());
    let other_modes = async {
        if case.class != "timeout" {
            return Ok(None);
        }
        tokio::try_join!(
            try_on(Side::FailureFirst, "fail_timeout_continue"),
            try_on(Side::FailureFirst, "fail_timeout_async"),
        )
        .map(Some)
    };
    let (naive, failure_first, other_modes) = tokio::try_join!(
        try_on(Side::Naive, case.tool),
        try_on(Side::FailureFirst, case.tool),
        other_modes,
    )?;
    let modes = other_modes.map(|(r#continue, r#async)| Modes {
        cancel: failure_first.clone(),
        r#continue,
        r#async,
    });
    Ok(Evidence { case, naive, failure_first, modes })
}
