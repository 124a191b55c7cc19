//! Whatever is changed in a listing, some change is reported.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use super::{changes, sample_listing};
use crate::contract::Snapshot;

#[derive(Clone, Debug)]
enum Mutation {
    Replace(Value),
    Insert(&'static str, Value),
    Remove(Index),
    /// Changes one character of a text or a name, or a number by one. The size stays as it was, so
    /// that `listed_bytes` cannot be what notices.
    Retype(Index),
}

impl Mutation {
    fn apply(&self, value: &mut Value) {
        match (self, value) {
            (Self::Replace(new), value) => *value = new.clone(),
            (Self::Insert(key, new), Value::Object(members)) => {
                _ = members.insert((*key).to_owned(), new.clone())
            }
            (Self::Insert(_, new), Value::Array(items)) => items.push(new.clone()),
            (Self::Remove(index) | Self::Retype(index), Value::Object(members))
                if !members.is_empty() =>
            {
                let name = members.keys().nth(index.index(members.len())).unwrap().clone();
                let member = members.remove(&name).unwrap();
                if let Self::Retype(index) = self {
                    members.insert(retyped(&name, index), member);
                }
            }
            (Self::Remove(index), Value::Array(items)) if !items.is_empty() => {
                _ = items.remove(index.index(items.len()))
            }
            (Self::Retype(index), Value::String(text)) => *text = retyped(text, index),
            (Self::Retype(_), value) if value.is_u64() => {
                *value = json!(value.as_u64().unwrap() ^ 1)
            }
            _ => {}
        }
    }
}

fn retyped(text: &str, index: &Index) -> String {
    let position = index.index(text.len().max(1));
    let retype = |(at, character): (usize, char)| match u8::try_from(character) {
        Ok(byte) if at == position => char::from(byte ^ 1),
        _ => character,
    };
    text.char_indices().map(retype).collect()
}

/// The JSON pointer of `value`, and of all that it holds.
fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    for (name, member) in value.as_object().into_iter().flatten() {
        pointers(member, format!("{pointer}/{}", name.replace('/', "~1")), all);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{pointer}/{index}"), all);
    }
    all.push(pointer);
}

fn assert_noticed(tool: &Value, pointer: &str, mutation: &Mutation) -> bool {
    let mut mutant = tool.clone();
    mutation.apply(mutant.pointer_mut(pointer).unwrap());
    let is_mutated = mutant != *tool;
    let old = Snapshot::from_listing(std::slice::from_ref(tool), None);
    let new = Snapshot::from_listing(&[mutant], None);
    assert_eq!(!changes(&new, &old).is_empty(), is_mutated);
    assert_eq!(!crate::contract::diff(&old, &new).is_empty(), is_mutated);
    is_mutated
}

#[test]
fn any_mutation_of_a_listing_is_a_change() {
    let tools = sample_listing();
    let mut places = Vec::new();
    for (index, tool) in tools.iter().enumerate() {
        let mut all = Vec::new();
        pointers(tool, String::new(), &mut all);
        places.extend(all.into_iter().map(|pointer| (index, pointer)));
    }
    let values =
        json!([null, true, false, 0, 2.5, "", "string", "#", [], ["a"], [{}], {}, {"a": {}}]);
    let value = || select(values.as_array().unwrap().clone());
    let keys = [
        "$ref",
        "allOf",
        "anyOf",
        "const",
        "enum",
        "items",
        "minimum",
        "oneOf",
        "properties",
        "required",
        "type",
        "x",
    ];
    let mutation = prop_oneof![
        value().prop_map(Mutation::Replace),
        (select(keys.to_vec()), value()).prop_map(|(key, value)| Mutation::Insert(key, value)),
        any::<Index>().prop_map(Mutation::Remove),
        any::<Index>().prop_map(Mutation::Retype),
        any::<Index>().prop_map(Mutation::Retype),
    ];

    let config = Config { cases: 1_000, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let mutated = std::cell::Cell::new(0);
    let outcome = runner.run(&(select(places), mutation), |((index, pointer), mutation)| {
        mutated
            .set(mutated.get() + usize::from(assert_noticed(&tools[index], &pointer, &mutation)));
        Ok(())
    });
    outcome.unwrap();
    assert!(mutated.get() > 500, "only {} mutations applied", mutated.get());
}
