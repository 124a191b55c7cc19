//! Compares two snapshots, and classes each difference.

mod keywords;
mod schema;
mod variants;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use self::schema::Side;
use super::changes::{Changes, Class, Recorder};
use super::node::{Facts, Node};
use super::snapshot::{LISTED_BYTES, Snapshot, Tool};

/// What a caller that knows `old` would find changed in `new`.
pub(crate) fn diff(old: &Snapshot, new: &Snapshot) -> Changes {
    let mut changes = Vec::new();
    if old.instructions != new.instructions {
        let size = |snapshot: &Snapshot| snapshot.instructions.as_ref().map_or(0, String::len);
        Recorder::new(&mut changes, None).wording("instructions", size(old), size(new));
    }
    for (name, old, new) in differences(&old.tools, &new.tools) {
        let mut recorder = Recorder::new(&mut changes, Some(name));
        match (old, new) {
            (Some(old), Some(new)) => compare_tools(old, new, &mut recorder),
            (Some(_), None) => recorder.add(Class::Breaking, "tool removed"),
            (None, _) => recorder.add(Class::Behaviour, "tool added"),
        }
    }
    Changes::new(changes)
}

/// Each key for which the maps differ, with the old and the new value.
fn differences<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<&'a V>, Option<&'a V>)> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key, old.get(key), new.get(key))).filter(|(_, old, new)| old != new)
}

fn compare_tools(old: &Tool, new: &Tool, recorder: &mut Recorder<'_>) {
    let count = recorder.count();
    for (key, before, after) in differences(&flat_facts(old, new), &flat_facts(new, old)) {
        let is_repeat = key == LISTED_BYTES || (is_in_limit(old, key) && is_in_limit(new, key));
        if !is_repeat {
            recorder.fact(class_of_fact(key, after), key, before, after);
        }
    }

    let anything = Node::default();
    let old_input = old.input.as_ref().unwrap_or(&anything);
    let new_input = new.input.as_ref().unwrap_or(&anything);
    schema::compare(old_input, new_input, Side::Input, &mut recorder.at("input"));
    match (&old.output, &new.output) {
        (Some(old), Some(new)) => {
            schema::compare(old, new, Side::Output, &mut recorder.at("output"))
        }
        (Some(_), None) => recorder.add(Class::Breaking, "output schema removed"),
        (None, Some(_)) => recorder.add(Class::Behaviour, "output schema added"),
        (None, None) => {}
    }

    // The tools differ, so something must be said: the same facts are put in another way.
    if recorder.count() == count {
        let size = |tool: &Tool| tool.facts.get(LISTED_BYTES).and_then(Value::as_u64).unwrap_or(0);
        recorder.wording("the form of its listing", size(old) as usize, size(new) as usize);
    }
}

/// The facts of `tool`, with a key such as `timeout.mode` for each member of an object. A `rate`
/// or a `breaker` that `other` lacks stays whole, as it is one change.
fn flat_facts(tool: &Tool, other: &Tool) -> Facts {
    let mut flat = Facts::new();
    for (key, value) in &tool.facts {
        let is_whole = matches!(key.as_str(), "rate" | "breaker") && !other.facts.contains_key(key);
        match value {
            Value::Object(members) if !is_whole => {
                flat.extend(
                    members.iter().map(|(name, value)| (format!("{key}.{name}"), value.clone())),
                );
            }
            _ => _ = flat.insert(key.clone(), value.clone()),
        }
    }
    flat
}

/// Whether the parameter `limit` has the same figure as the fact `key`, and so reports its change.
fn is_in_limit(tool: &Tool, key: &str) -> bool {
    let (member, keyword) = match key {
        "truncate.max_items" => ("max_items", "maximum"),
        "truncate.default_items" => ("default_items", "default"),
        _ => return false,
    };
    let figure = tool.facts.get("truncate").and_then(|truncate| truncate.get(member));
    let limit = tool.input.as_ref().and_then(|input| input.property("limit"));
    figure.is_some() && limit.and_then(|limit| limit.get(keyword)) == figure
}

fn class_of_fact(key: &str, new: Option<&Value>) -> Class {
    match key {
        "description" | "title" | "annotations.title" | "icons" => Class::Wording,
        "strict" if new.is_some_and(|strict| strict == true) => Class::Breaking,
        "execution.taskSupport" if new.is_some_and(|support| support == "required") => {
            Class::Breaking
        }
        // The text of every reply has another layout.
        "plain" => Class::Breaking,
        _ => Class::Behaviour,
    }
}
