//! Two versions of a tool in, the classed changes out. `tests/contract` has `assert_contract` itself.

mod declared;
mod file;
mod foreign;
mod mutations;
mod servers;

use serde_json::Value;

use super::{Snapshot, diff};

/// Each change as `class place: message`. The old snapshot goes through its file, as in use.
fn changes(old: &Snapshot, new: &Snapshot) -> Vec<String> {
    let stored = Snapshot::parse(&old.to_text()).unwrap();
    assert_eq!(&stored, old);
    let report = serde_json::to_value(diff(&stored, new)).unwrap();
    let line = |change: &Value| {
        let text = |key| change[key].as_str().unwrap_or("tool");
        format!("{} {}: {}", text("class"), text("place"), text("message"))
    };
    report["changes"].as_array().unwrap().iter().map(line).collect()
}

/// The tools that `version-1.lock` was written for: some of ours, and some of other libraries.
fn sample_listing() -> Vec<Value> {
    serde_json::from_str(include_str!("version-1.json")).unwrap()
}
