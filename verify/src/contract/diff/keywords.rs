//! Classes a change to the facts of one place in a schema.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde_json::{Number, Value};

use super::differences;
use super::schema::Side;
use crate::contract::changes::{Class, Recorder, brief};
use crate::contract::literal::literal;
use crate::contract::node::Node;
use crate::contract::sentences::IN_WORDS;

pub(super) const WORDING: [&str; 6] =
    ["$comment", "definition", "description", "example", "examples", "title"];

/// Keywords that refuse some values. One value of these is not known to allow more than another.
const CONSTRAINTS: [&str; 23] = [
    "$dynamicRef",
    "$ref",
    "additionalItems",
    "additionalProperties",
    "const",
    "contains",
    "contentEncoding",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "enum",
    "format",
    "if",
    "items",
    "multipleOf",
    "not",
    "pattern",
    "propertyNames",
    "recurs",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub(super) fn compare(old: &Node, new: &Node, side: Side, recorder: &mut Recorder<'_>) {
    for (key, before, after) in differences(&old.facts, &new.facts) {
        let key = key.as_str();
        let said_by = IN_WORDS.iter().find(|(words, _)| *words == key).map(|(_, keyword)| keyword);
        let is_list = |value: Option<&Value>| value.is_none_or(Value::is_array);
        let class = match key {
            // Other modules compare these.
            "type" | "schema" => continue,
            "required" | "variants" if is_list(before) && is_list(after) => continue,
            _ if said_by.is_some_and(|keyword| old.get(keyword) != new.get(keyword)) => continue,
            _ if said_by.is_some() || WORDING.contains(&key) => Class::Wording,
            "enum" | "members" => {
                if let (Some(Value::Array(before)), Some(Value::Array(after))) = (before, after) {
                    compare_choices(key, before, after, recorder);
                    continue;
                }
                class_of_constraint(before, after, side)
            }
            "dependentRequired" if side == Side::Input => class_of_dependencies(old, new),
            // A member that a caller did not expect does it no harm.
            "additionalProperties" if side == Side::Output => Class::Behaviour,
            "uniqueItems" | "oneOf" if after == Some(&Value::Bool(true)) => side.narrowed(),
            "uniqueItems" | "oneOf" if before == Some(&Value::Bool(true)) => side.widened(),
            "nullable" if after == Some(&Value::Bool(true)) => side.widened(),
            "nullable" if before == Some(&Value::Bool(true)) => side.narrowed(),
            _ if CONSTRAINTS.contains(&key) => class_of_constraint(before, after, side),
            _ => match tightness(key, old, new) {
                Some(Ordering::Greater) => side.narrowed(),
                Some(Ordering::Less) => side.widened(),
                Some(Ordering::Equal) | None => Class::Behaviour,
            },
        };
        recorder.fact(class, key, before, after);
    }
}

fn class_of_constraint(old: Option<&Value>, new: Option<&Value>, side: Side) -> Class {
    // The schema `true` allows everything.
    let constrains = |value: Option<&Value>| value.is_some_and(|value| value != true);
    match (constrains(old), constrains(new)) {
        (false, false) => Class::Behaviour,
        (false, true) => side.narrowed(),
        (true, false) => side.widened(),
        (true, true) => Class::Breaking,
    }
}

/// A caller may send a value or wait for it, so to remove one is breaking on either side.
fn compare_choices(key: &str, old: &[Value], new: &[Value], recorder: &mut Recorder<'_>) {
    let missing_from = |values: &[Value], others: &[Value]| -> Vec<Value> {
        let others: BTreeSet<_> = others.iter().map(literal).collect();
        values.iter().filter(|value| !others.contains(&literal(value))).cloned().collect()
    };
    let removed = missing_from(old, new);
    let added = missing_from(new, old);
    if removed.is_empty() && added.is_empty() {
        let size = |values| Value::from(values).to_string().len();
        recorder.wording(&format!("the order of {key}"), size(old), size(new));
    }
    if !removed.is_empty() {
        recorder.add(Class::Breaking, &format!("{key} lost {}", brief(&removed.into())));
    }
    if !added.is_empty() {
        recorder.add(Class::Behaviour, &format!("{key} gained {}", brief(&added.into())));
    }
}

/// Breaking if a property that could be sent before now needs one that it did not.
fn class_of_dependencies(old: &Node, new: &Node) -> Class {
    let needs = |node: &Node, name: &str| {
        let needed = node.get("dependentRequired").and_then(|all| all[name].as_array());
        let needed = needed.into_iter().flatten().filter_map(Value::as_str);
        BTreeSet::from_iter(needed.chain(node.names("required")).map(str::to_owned))
    };
    let dependent = new.get("dependentRequired").and_then(Value::as_object);
    let is_tightened = dependent.into_iter().flat_map(|all| all.keys()).any(|name| {
        let is_new = old.property(name).is_none() && new.property(name).is_some();
        !is_new && !needs(new, name).is_subset(&needs(old, name))
    });
    if is_tightened { Class::Breaking } else { Class::Behaviour }
}

/// Whether the bound that `key` belongs to is tighter in `new`. `None` if `key` is no bound.
fn tightness(key: &str, old: &Node, new: &Node) -> Option<Ordering> {
    let (keyword, exclusive) = match key {
        "minimum" | "exclusiveMinimum" => ("minimum", Some("exclusiveMinimum")),
        "maximum" | "exclusiveMaximum" => ("maximum", Some("exclusiveMaximum")),
        "minLength" | "minItems" | "minProperties" | "minContains" => (key, None),
        "maxLength" | "maxItems" | "maxProperties" | "maxContains" | "maxBytes" => (key, None),
        _ => return None,
    };
    let old = Bound::of(old, keyword, exclusive);
    let new = Bound::of(new, keyword, exclusive);
    new.partial_cmp(&old)
}

/// One end of a range, counted inwards, so that the tighter bound is the greater at either end.
#[derive(PartialEq, PartialOrd)]
struct Bound {
    rounded: f64,
    /// Tells integers apart that round to the same float.
    exact: i128,
    is_exclusive: bool,
}

impl Bound {
    /// The tighter of what `keyword` and `exclusive` say. `None`, the least, is no bound at all.
    fn of(node: &Node, keyword: &str, exclusive: Option<&str>) -> Option<Self> {
        let sign = if keyword.starts_with("min") { 1 } else { -1 };
        let is_integer = node.get("type").is_some_and(|name| name == "integer");
        let bound = |number: &Number, is_exclusive: bool| match number.as_i128() {
            Some(int) => {
                let exact = sign * int + i128::from(is_exclusive && is_integer);
                Self { rounded: exact as f64, exact, is_exclusive: is_exclusive && !is_integer }
            }
            None => {
                let rounded = sign as f64 * number.as_f64().unwrap_or_default();
                Self { rounded, exact: rounded as i128, is_exclusive }
            }
        };
        let zero = Number::from(0);
        let least_count = (exclusive.is_none() && sign == 1).then_some(&zero);
        let exclusive = exclusive.and_then(|exclusive| node.get(exclusive));
        // In draft 4, the exclusive keyword is a flag on the other.
        let is_flagged = exclusive == Some(&Value::Bool(true));
        let plain = node.get(keyword).and_then(Value::as_number).or(least_count);
        let plain = plain.map(|number| bound(number, is_flagged));
        let strict = exclusive.and_then(Value::as_number).map(|number| bound(number, true));
        if strict > plain { strict } else { plain }
    }
}
