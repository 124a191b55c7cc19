//! Compares two schemas, place by place.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{differences, keywords, variants};
use crate::contract::changes::{Class, Recorder};
use crate::contract::node::{Node, Step};

/// Whether a schema describes what a caller sends, or what it gets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Input,
    Output,
}

impl Side {
    /// The class of a change after which the schema allows fewer values.
    pub(super) fn narrowed(self) -> Class {
        if self == Self::Input { Class::Breaking } else { Class::Behaviour }
    }

    /// The class of a change after which the schema allows more values.
    pub(super) fn widened(self) -> Class {
        if self == Self::Input { Class::Behaviour } else { Class::Breaking }
    }
}

pub(super) fn compare(old: &Node, new: &Node, side: Side, recorder: &mut Recorder<'_>) {
    if old == new {
        return;
    }
    if let Some((old, new)) = variants::align(old, new) {
        return compare(&old, &new, side, recorder);
    }
    if is_replaced(old, new, side, recorder) {
        return;
    }
    keywords::compare(old, new, side, recorder);
    compare_required(old, new, side, recorder);
    variants::compare(old, new, side, recorder);
    compare_children(old, new, side, recorder);
}

/// Compares the types. If no value fits both, the rest of the two schemas is not worth comparing.
fn is_replaced(old: &Node, new: &Node, side: Side, recorder: &mut Recorder<'_>) -> bool {
    let old_types = types(old);
    let new_types = types(new);
    let class = if old_types == new_types {
        Class::Behaviour
    } else if old_types.is_subset(&new_types) {
        side.widened()
    } else if new_types.is_subset(&old_types) {
        side.narrowed()
    } else {
        Class::Breaking
    };
    for key in ["type", "schema"] {
        if old.get(key) != new.get(key) {
            recorder.fact(class, key, old.get(key), new.get(key));
        }
    }
    old_types != new_types && old_types.is_disjoint(&new_types)
}

/// The JSON types that a node allows. `integer` is among them whenever `number` is.
pub(super) fn types(node: &Node) -> BTreeSet<&str> {
    let mut types = node.names("type");
    if types.is_empty() && node.get("schema") != Some(&Value::Bool(false)) {
        types.extend(["array", "boolean", "null", "number", "object", "string"]);
    }
    if types.contains("number") {
        types.insert("integer");
    }
    types
}

fn compare_required(old: &Node, new: &Node, side: Side, recorder: &mut Recorder<'_>) {
    let was_required = old.names("required");
    for name in was_required.symmetric_difference(&new.names("required")) {
        // A property that came or went is reported as that.
        if old.property(name).is_some() != new.property(name).is_some() {
            continue;
        }
        let (class, message) = match (was_required.contains(name), side) {
            (false, Side::Input) => (Class::Breaking, "now required"),
            (true, Side::Input) => (Class::Behaviour, "no longer required"),
            (false, Side::Output) => (Class::Behaviour, "now always there"),
            (true, Side::Output) => (Class::Breaking, "no longer always there"),
        };
        recorder.at(Step::Property((*name).to_owned())).add(class, message);
    }
}

fn compare_children(old: &Node, new: &Node, side: Side, recorder: &mut Recorder<'_>) {
    let anything = Node::default();
    let required = new.names("required");
    let is_closed = |node: &Node| node.get("additionalProperties") == Some(&Value::Bool(false));
    for (step, before, after) in differences(&old.children, &new.children) {
        let mut recorder = recorder.at(step);
        match (step, before, after) {
            (Step::Variant(_), ..) => {}
            (_, Some(before), Some(after)) => compare(before, after, side, &mut recorder),
            (Step::Property(name), None, _)
                if side == Side::Input && required.contains(&**name) =>
            {
                recorder.add(Class::Breaking, "added, and required");
            }
            (Step::Property(_) | Step::Definition(_), None, _) => {
                recorder.add(Class::Behaviour, "added")
            }
            (Step::Property(_), _, None) => recorder.add(Class::Breaking, "removed"),
            (Step::Definition(_), _, None) => recorder.add(Class::Behaviour, "removed"),
            (Step::Part(_), None, Some(part)) if variants::leaves_room(part, old) => {
                recorder.add(Class::Behaviour, "added");
            }
            (Step::Part(_), None, _) => recorder.add(side.narrowed(), "added"),
            (Step::Part(_), _, None) => recorder.add(side.widened(), "removed"),
            // The keyword has said that other members are now allowed, or no longer.
            (Step::Keys | Step::Values, None, _) if is_closed(old) => {}
            (Step::Keys | Step::Values, _, None) if is_closed(new) && side == Side::Input => {}
            (Step::Items | Step::Keys | Step::Values, ..) => {
                compare(
                    before.unwrap_or(&anything),
                    after.unwrap_or(&anything),
                    side,
                    &mut recorder,
                );
            }
        }
    }
}
