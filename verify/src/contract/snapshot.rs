//! What a server promises, gathered from its tool list.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::literal::literal;
use super::node::{Facts, Node};
use super::{schema, sentences};

pub(super) const INPUT: &str = "inputSchema";
pub(super) const OUTPUT: &str = "outputSchema";

/// The size of a tool's whole entry. It shows a change that leaves every other fact as it was.
pub(super) const LISTED_BYTES: &str = "listed_bytes";

const CONTRACT: &str = "failure-first/contract";

/// The tools and the instructions of a server, in a form that does not depend on any order.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Snapshot {
    pub(super) instructions: Option<String>,
    pub(super) tools: BTreeMap<String, Tool>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Tool {
    /// The members of its entry and of the contract's `_meta`, but for the name and the schemas.
    pub facts: Facts,
    pub input: Option<Node>,
    pub output: Option<Node>,
}

impl Snapshot {
    /// `tools` are the entries of any server's `tools/list`. They need not be well formed.
    pub(crate) fn from_listing(tools: &[Value], instructions: Option<&str>) -> Self {
        let mut entries = Vec::from_iter(tools);
        // Which of two tools with one name gets a number must not depend on their order.
        entries.sort_by_cached_key(|entry| literal(entry));
        let mut tools = BTreeMap::new();
        let mut uses = BTreeMap::new();
        for entry in entries {
            let name = entry["name"].as_str().unwrap_or("(no name)");
            let mut key = name.to_owned();
            while tools.contains_key(&key) {
                let count = uses.entry(name).or_insert(1);
                *count += 1;
                key = format!("{name} #{count}");
            }
            tools.insert(key, Tool::new(entry));
        }
        Self { instructions: instructions.map(str::to_owned), tools }
    }
}

impl Tool {
    fn new(entry: &Value) -> Self {
        let mut facts = match entry {
            Value::Object(members) => Facts::from_iter(members.clone()),
            other => Facts::from([("entry".to_owned(), other.clone())]),
        };
        facts.retain(|key, value| key != "name" || !value.is_string());
        lift_contract(&mut facts);
        sentences::read_tool(&mut facts);
        drop_repeats(&mut facts);
        facts.insert(LISTED_BYTES.to_owned(), sentences::listed_bytes(entry).into());

        let mut input = facts.remove(INPUT).map(|input| schema::read(&input));
        let output = facts.remove(OUTPUT).map(|output| schema::read(&output));
        // Another library's brackets are prose, and may mean anything.
        let is_declared = facts.contains_key("timeout") && facts.contains_key("truncate");
        if is_declared && let Some(input) = &mut input {
            sentences::read_input(input);
        }
        Self { facts, input, output }
    }
}

/// Makes each member of the contract's `_meta` a fact of the tool.
fn lift_contract(facts: &mut Facts) {
    if let Some(Value::Object(contract)) = facts.get("_meta").map(|meta| meta[CONTRACT].clone())
        && contract.keys().all(|key| !facts.contains_key(key))
    {
        remove_member(facts, "_meta", CONTRACT);
        facts.extend(contract);
    }
}

/// Drops what the library derives from other facts, where it agrees with them.
fn drop_repeats(facts: &mut Facts) {
    let effect = facts.get("effect");
    let max_bytes = facts.get("truncate").map(|truncate| truncate["max_bytes"].clone());
    let repeats = [
        ("annotations", "readOnlyHint", effect.map(|effect| json!(effect == "read_only"))),
        ("annotations", "destructiveHint", effect.map(|effect| json!(effect == "destructive"))),
        ("annotations", "idempotentHint", facts.get("idempotent").cloned()),
        ("_meta", "anthropic/maxResultSizeChars", max_bytes),
    ];
    for (key, member, derived) in repeats {
        if derived.is_some() && facts.get(key).and_then(|fact| fact.get(member)) == derived.as_ref()
        {
            remove_member(facts, key, member);
        }
    }
}

fn remove_member(facts: &mut Facts, key: &str, member: &str) {
    if let Some(Value::Object(members)) = facts.get_mut(key) {
        members.remove(member);
        if members.is_empty() {
            facts.remove(key);
        }
    }
}
