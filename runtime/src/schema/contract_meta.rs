//! A contract as JSON, for programs. The bounds are not in it, as the input schema has them.

use std::time::Duration;

use serde_json::{Value, json};

use super::object;
use crate::contract::{By, Contract, Effect, Keep, OutputKind, Paging, Timeout};

pub(super) fn contract_meta(contract: &Contract) -> Value {
    let millis = |duration: Duration| duration.as_millis() as u64;
    let by = |by: By| (by == By::Caller).then_some("caller");
    let json = json!({
        "effect": match contract.effect {
            Effect::ReadOnly => "read_only",
            Effect::Additive => "additive",
            Effect::Destructive => "destructive",
        },
        "idempotent": contract.is_safe_to_repeat(),
        "strict": contract.strict,
        "plain": contract.is_plain().then_some(true),
        "timeout": match contract.timeout {
            Timeout::Cancel { after } => json!({"mode": "cancel", "after_ms": millis(after)}),
            Timeout::Continue { after, max_run } => {
                json!({"mode": "continue", "after_ms": millis(after), "max_run_ms": millis(max_run)})
            }
            Timeout::Async { max_run } => json!({"mode": "async", "max_run_ms": millis(max_run)}),
        },
        "output": match contract.output.kind {
            OutputKind::List | OutputKind::Page => "list",
            OutputKind::Text | OutputKind::Excerpt => "text",
            OutputKind::Batch => "batch",
            OutputKind::Media => "media",
            OutputKind::Value | OutputKind::Relayed | OutputKind::Unknown => "value",
        },
        "truncate": without_nulls(json!({
            "max_bytes": contract.max_bytes,
            "max_items": contract.max_items,
            "default_items": contract.default_items,
            "store": contract.store,
            "keep": match contract.keep {
                Keep::Head => "head",
                Keep::Tail => "tail",
                Keep::Ends => "ends",
            },
            "paging": match contract.paging() {
                Paging::None => "none",
                Paging::Offset => "offset",
                Paging::Cursor => "cursor",
            },
        })),
        "max_running": contract.max_running,
        "rate": contract.rate.map(|rate| {
            without_nulls(json!({"calls": rate.calls, "per_ms": millis(rate.per), "by": by(rate.by)}))
        }),
        "breaker": contract.breaker.map(|breaker| {
            without_nulls(json!({
                "failures": breaker.failures,
                "cooldown_ms": millis(breaker.cooldown),
                "hide": breaker.hide,
                "by": by(breaker.by),
            }))
        }),
    });
    without_nulls(json)
}

fn without_nulls(json: Value) -> Value {
    object(json).into_iter().filter(|(_, value)| !value.is_null()).collect()
}
