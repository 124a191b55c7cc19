//! The call that a reply answers, from which the next one is made.

use std::sync::Arc;

use serde::Serializer;
use serde_json::{Map, Value};

use super::NextCall;
use crate::contract::{Contract, Field, Shape};

/// Longer arguments are not kept. The next call then has only what changes.
const MAX_ARGUMENT_BYTES: usize = 2_000;

#[derive(Clone)]
pub(crate) struct SentCall {
    pub(super) tool: Arc<str>,
    /// A JSON object. It is text, which costs a call that succeeds one allocation.
    arguments: Option<Arc<str>>,
}

impl SentCall {
    /// `is_dropped` tells the keys that a client has added by itself, which are not the model's to see.
    pub(crate) fn new(
        tool: Arc<str>,
        arguments: &Value,
        is_dropped: impl Fn(&str) -> bool,
    ) -> Self {
        let arguments = match arguments {
            Value::Object(members) => write(members.iter().filter(|(key, _)| !is_dropped(key))),
            Value::Null => Some("{}".into()),
            _ => None,
        };
        Self { tool, arguments }
    }

    /// For a call whose arguments are unknown, or must not be repeated.
    pub(crate) fn without_arguments(tool: Arc<str>) -> Self {
        Self { tool, arguments: None }
    }

    pub(super) fn again(&self) -> NextCall {
        self.changed(Map::new())
    }

    /// The same call, with `value` for one argument.
    pub(in crate::output) fn with(&self, name: &str, value: Value) -> NextCall {
        self.changed(Map::from_iter([(name.to_owned(), value)]))
    }

    /// The same call for only the items at `indices`, of a batch with `labels`.
    ///
    /// The library does not see how a body makes its batch. So this is known only if one argument
    /// lists exactly the labels, and no other could be meant to line up with it.
    pub(in crate::output) fn for_items(
        &self,
        labels: &[String],
        indices: &[usize],
        contract: &Contract,
    ) -> Option<NextCall> {
        let arguments = self.parsed()?;
        let lists = arguments.iter().filter_map(|(name, value)| Some((name, value.as_array()?)));
        let as_long: Vec<_> = lists.filter(|(_, items)| items.len() == labels.len()).collect();
        let [(name, items)] = as_long[..] else { return None };
        let is_label = |(item, label): (&Value, &String)| match item {
            Value::String(text) => text == label,
            Value::Number(number) => number.to_string() == *label,
            _ => false,
        };
        let is_callable = indices.len() >= fewest_items(name, contract);
        (is_callable && items.iter().zip(labels).all(is_label))
            .then(|| self.with(name, indices.iter().map(|index| items[*index].clone()).collect()))
    }

    fn changed(&self, changes: Map<String, Value>) -> NextCall {
        let mut arguments = self.parsed();
        if let Some(arguments) = &mut arguments {
            arguments.extend(changes.clone());
        }
        NextCall { tool: self.tool.to_string(), arguments, changes: Some(changes) }
    }

    fn parsed(&self) -> Option<Map<String, Value>> {
        serde_json::from_str(self.arguments.as_ref()?).ok()
    }
}

/// `members` as a JSON object, unless that is too long.
fn write<'a>(members: impl Iterator<Item = (&'a String, &'a Value)>) -> Option<Arc<str>> {
    let mut buffer = [0; MAX_ARGUMENT_BYTES];
    let mut free = &mut buffer[..];
    serde_json::Serializer::new(&mut free).collect_map(members).ok()?;
    let len = MAX_ARGUMENT_BYTES - free.len();
    str::from_utf8(&buffer[..len]).ok().map(Arc::from)
}

/// The fewest items that are worth a call, and that any list called `name` takes.
fn fewest_items(name: &str, contract: &Contract) -> usize {
    let mut fewest = 1;
    Field::walk(contract.parameters, &mut |field| {
        if field.name == name
            && let (Shape::List { .. }, bounds) = field.shape.on_wire(&field.bounds)
        {
            fewest = fewest.max(bounds.min_count());
        }
    });
    fewest
}
