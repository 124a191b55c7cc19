//! What a person is shown of the evidence. Every cell comes from a reply or a log.

use failure_first_verify::program::client::Reply;
use failure_first_verify::program::terminal::printable;
use serde_json::Value;

use super::columns::table;
use super::trial::{Exchange, Trial};
use super::{Evidence, Modes};
use crate::servers::stopwatch::Reading;

/// Items shown at each end of a long list.
const ITEMS_SHOWN: usize = 2;

pub fn section(number: usize, evidence: &Evidence, width: usize) -> String {
    let Evidence { case, naive, failure_first, modes } = evidence;
    let arguments = Value::from(case.arguments.clone());
    let heading = format!("{number}. {}: {} {arguments}", case.title, case.tool);
    let sides = compare(&[("plain rmcp", naive), ("failure-first", failure_first)], width);
    let mut section = format!("\n{heading}\n{}\n{sides}", "═".repeat(width));

    if let Some(Modes { cancel, r#continue, r#async }) = modes {
        let modes = [
            ("timeout(cancel)", cancel),
            ("timeout(continue)", r#continue),
            ("timeout(async)", r#async),
        ];
        section += &format!("\nThe same work under each timeout mode\n{}\n", "═".repeat(width));
        section += &compare(&modes, width);
    }
    section
}

fn compare(columns: &[(&str, &Trial)], width: usize) -> String {
    let row = |cell: fn(&Trial) -> String| columns.iter().map(|(_, trial)| cell(trial)).collect();
    let mut rows: Vec<Vec<String>> = vec![
        columns.iter().map(|(title, _)| title.to_string()).collect(),
        row(|trial| answer(&trial.call)),
        row(|trial| match &trial.follow_up {
            Some(status) => format!("then task_status:\n{}", answer(status)),
            None => String::new(),
        }),
        row(|trial| format!("client: {}\nserver: {}", client_side(trial), server_side(trial))),
    ];
    rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()));
    table(&rows, width)
}

fn answer(exchange: &Exchange) -> String {
    let Some(reply) = &exchange.reply else {
        return "[no reply]".to_owned();
    };
    let text = printable(&reply.text());
    match reply {
        Reply::Error(error) => format!("[JSON-RPC error {}]\n{text}", error["code"]),
        _ if reply.is_error() => format!("[tool error]\n{text}"),
        _ => format!("[success]\n{}", abridge(&text)),
    }
}

/// Spaces out JSON so that it wraps, and leaves out the middle of a long `items` list.
fn abridge(text: &str) -> String {
    let mut text = text.to_owned();
    let json: Value = serde_json::from_str(&text).unwrap_or_default();
    if let Some(items) = json["items"].as_array().filter(|items| items.len() > 3 * ITEMS_SHOWN) {
        let middle = &items[ITEMS_SHOWN..items.len() - ITEMS_SHOWN];
        let written: Vec<_> = middle.iter().map(Value::to_string).collect();
        text = text.replacen(&written.join(","), &format!(" ‹{} more›", middle.len()), 1);
    }
    text.replace(",\"", ", \"").replace("},{", "}, {")
}

fn client_side(trial: &Trial) -> String {
    let first = trial.call.client_times;
    let verb = if trial.call.reply.is_some() { "answered" } else { "gave up" };
    let mut account = format!("{verb} after {}", duration(first.elapsed_ms));
    if let Some(status) = &trial.follow_up {
        let last = status.client_times;
        let total = (last.sent_unix_ms + last.elapsed_ms).saturating_sub(first.sent_unix_ms);
        account += &format!(", and again after {}", duration(total));
    }
    account
}

fn server_side(trial: &Trial) -> String {
    let mut account = match trial.server_times {
        Reading::NeverRan => "the tool did not run".to_owned(),
        Reading::Running { .. } => "still working".to_owned(),
        Reading::Finished { elapsed_ms, .. } => {
            format!("ran to its end in {}", duration(elapsed_ms.into()))
        }
        Reading::Stopped { elapsed_ms, .. } => {
            format!("stopped after {}", duration(elapsed_ms.into()))
        }
    };
    let stored = trial.server_log.iter().filter_map(|line| line.split_once("stored item="));
    let stored: Vec<_> = stored.map(|(_, item)| item).collect();
    if !stored.is_empty() {
        account += &format!(", and stored {}", stored.join(", "));
    }
    account
}

fn duration(ms: u128) -> String {
    if ms < 1_000 { format!("{ms} ms") } else { format!("{:.1} s", ms as f64 / 1_000.0) }
}
