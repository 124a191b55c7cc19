//! Values at and just past every bound. Each differs from a valid value in one place.

use serde_json::{Map, Value, json};

use super::text::MAX_CHARACTERS;
use super::{Collection, Domain, Object, Presence, Text, as_key, entries, integer};

const UNKNOWN_KEY: &str = "no_such_key";

/// Text in several bytes a character is built this long at most.
const MAX_WIDE_CHARACTERS: usize = 10_000;

pub(crate) struct Case {
    pub value: Value,
    /// The place that the case is about, as a fault names it: `filters[0].label`.
    pub path: String,
    pub expected: Expected,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expected {
    Accepted,
    Refused,
    /// The contract does not say.
    Either,
}

impl Case {
    /// One that is meant to be valid, and is about no place.
    pub(crate) fn anywhere(value: Value) -> Self {
        Self { expected: Expected::Either, ..Self::valid(value) }
    }

    fn valid(value: impl Into<Value>) -> Self {
        Self { value: value.into(), path: String::new(), expected: Expected::Accepted }
    }

    fn invalid(value: impl Into<Value>) -> Self {
        Self { expected: Expected::Refused, ..Self::valid(value) }
    }

    fn inside(self, step: &str, wrap: impl FnOnce(Value) -> Value) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{step}{dot}{}", self.path), value: wrap(self.value), ..self }
    }

    /// For a place where the contract does not say what is refused.
    fn inexact(self) -> Option<Self> {
        (self.expected != Expected::Refused).then_some(Self { expected: Expected::Either, ..self })
    }
}

impl Domain {
    /// The cases of a tool's arguments. What a case is not about is as in `base`.
    pub(crate) fn cases(&self, base: &Value) -> Vec<Case> {
        let mut cases = self.edges(base);
        cases.retain(|case| case.value.is_object());
        cases
    }

    fn edges(&self, base: &Value) -> Vec<Case> {
        match self {
            Self::Choice(values) => {
                let valid = values.iter().cloned().map(Case::valid);
                valid.chain([Case::invalid("no such choice"), Case::invalid(1.5)]).collect()
            }
            Self::Integer { min, max } => integers(*min, *max),
            Self::Float { min, max } => floats(*min, *max),
            Self::Text(text) => texts(text),
            Self::List(list) => lists(list, base),
            Self::Map { keys, values } => maps(keys, values),
            Self::Object(object) => objects(object, base),
            Self::OneOf(forms) => forms.iter().flat_map(|form| form.edges(base)).collect(),
            Self::Inexact { domain, max_bytes } => {
                let mut cases: Vec<_> =
                    domain.edges(base).into_iter().filter_map(Case::inexact).collect();
                let max_bytes = max_bytes.filter(|bytes| *bytes <= MAX_CHARACTERS);
                cases.extend(max_bytes.map(|bytes| Case::invalid("a".repeat(bytes))));
                cases
            }
        }
    }
}

fn integers(min: i128, max: i128) -> Vec<Case> {
    let inside = [0, 1, -1, min, max].into_iter().filter(|number| (min..=max).contains(number));
    // Past 64 bits, JSON has only a float, which may round to the bound.
    let outside = [min - 1, max + 1].into_iter().filter_map(serde_json::Number::from_i128);
    let mut cases: Vec<_> = inside.map(|number| Case::valid(integer(number))).collect();
    cases.extend(outside.map(Case::invalid));
    cases.extend([Case::invalid("many"), Case::invalid(0.5)]);
    cases
}

fn floats(min: f64, max: f64) -> Vec<Case> {
    // A step that an `f32` can tell from the bound too.
    let step = |bound: f64| (bound.abs() / 1e5).max(1e-5);
    let inside = [0.0, min, max].into_iter().filter(|number| (min..=max).contains(number));
    let outside =
        [min - step(min), max + step(max)].into_iter().filter(|number| number.is_finite());
    let mut cases: Vec<_> = inside.map(Case::valid).collect();
    cases.extend(outside.map(Case::invalid));
    cases.push(Case::invalid("many"));
    cases
}

fn texts(text: &Text) -> Vec<Case> {
    let mut valid = vec![text.smallest()];
    valid.extend([text.min, text.max].into_iter().filter_map(|length| text.of_length(length)));
    // Whichever byte a body cuts at, it is inside a character of one of these two.
    let wide = "é".repeat(text.max.min(MAX_WIDE_CHARACTERS).saturating_sub(1));
    valid.extend([format!("{wide}é"), format!("a{wide}"), " ".repeat(text.min.max(1))]);
    valid.retain(|valid| text.allows(valid));

    let lengths = [text.min.checked_sub(1), text.max.checked_add(1)].into_iter().flatten();
    let mut invalid: Vec<_> =
        lengths.filter(|length| *length <= MAX_CHARACTERS + 1).map(|it| text.filler(it)).collect();
    let length = text.min.clamp(1, MAX_WIDE_CHARACTERS);
    invalid.extend(
        ["!", "a", "0"].map(|it| it.repeat(length)).into_iter().find(|it| !text.matches(it)),
    );

    let mut cases: Vec<_> = valid.into_iter().map(Case::valid).collect();
    cases.extend(invalid.into_iter().map(Case::invalid));
    cases.push(Case::invalid(true));
    cases
}

fn lists(list: &Collection, base: &Value) -> Vec<Case> {
    let mut cases = counts(list, |count| list.items(count).map(Value::from));
    // A value that could be one item would be repaired into a list.
    cases.push(Case::invalid("no list"));
    if let Some(items) = list.items(list.min.max(1)).filter(|_| list.max > 0) {
        for case in list.item.edges(&base[0]) {
            let is_repeat = list.is_unique && items[1..].contains(&case.value);
            if !is_repeat {
                cases.push(case.inside("[0]", |first| [&[first], &items[1..]].concat().into()));
            }
        }
    }
    cases
}

fn maps(keys: &Domain, values: &Collection) -> Vec<Case> {
    let mut cases = counts(values, |count| entries(keys, values, count).map(Value::from));
    cases.push(Case::invalid(1));
    let Some(map) = entries(keys, values, values.min.max(1)).filter(|_| values.max > 0) else {
        return cases;
    };
    let first = as_key(keys.nth(0).unwrap_or_default());
    for case in values.item.edges(&Value::Null) {
        cases.push(case.inside(&first, |value| with(&map, &first, value)));
    }
    // A fault names a key in a shortened form, or not at all if it is secret.
    for key in keys.edges(&Value::Null).into_iter().filter_map(Case::inexact) {
        let mut renamed = map.clone();
        let value = renamed.remove(&first).unwrap_or_default();
        renamed.insert(as_key(key.value), value);
        cases.push(Case { value: renamed.into(), path: String::new(), ..key });
    }
    cases
}

fn counts(collection: &Collection, build: impl Fn(usize) -> Option<Value>) -> Vec<Case> {
    let Collection { min, max, .. } = *collection;
    let inside = [min, max].into_iter().filter_map(&build).map(Case::valid);
    let outside = [min.checked_sub(1), max.checked_add(1)].into_iter().flatten();
    inside.chain(outside.filter_map(&build).map(Case::invalid)).collect()
}

fn objects(object: &Object, base: &Value) -> Vec<Case> {
    let base = object.like(base);
    let mut cases = vec![Case::valid(base.clone()), Case::invalid(1)];
    if !object.is_open {
        cases.push(Case::invalid(1).inside(UNKNOWN_KEY, |value| with(&base, UNKNOWN_KEY, value)));
    }
    for member in &object.members {
        let name = &member.name;
        if member.presence == Presence::Required {
            let mut without = base.clone();
            without.remove(name);
            cases.push(Case { path: name.clone(), ..Case::invalid(without) });
        }
        for case in member.domain.edges(base.get(name).unwrap_or(&Value::Null)) {
            // A read-only tool takes such a zero for "left out".
            let is_left_out = member.presence != Presence::Required
                && case.expected == Expected::Refused
                && is_zero(&case.value);
            if !is_left_out {
                cases.push(case.inside(name, |value| with(&base, name, value)));
            }
        }
    }
    for entries in object.rest.iter().flat_map(|rest| rest.edges(&Value::Null)) {
        if let Some(Case { value: Value::Object(mut entries), path, expected }) = entries.inexact()
        {
            let members = base.iter().filter(|(name, _)| object.member(name).is_some());
            entries.extend(members.map(|(name, value)| (name.clone(), value.clone())));
            cases.push(Case { value: entries.into(), path, expected });
        }
    }
    cases
}

impl Object {
    /// The smallest value of this form, with whatever `base` has for its members. A tag stays.
    fn like(&self, base: &Value) -> Map<String, Value> {
        let mut value = self.smallest();
        let is_other_form = self.members.iter().any(|member| {
            let given = base.get(&member.name);
            matches!(&member.domain, Domain::Choice(tags) if given.is_some_and(|tag| !tags.contains(tag)))
        });
        if !is_other_form {
            let given = self.members.iter().filter_map(|it| Some((&it.name, base.get(&it.name)?)));
            value.extend(given.map(|(name, given)| (name.clone(), given.clone())));
        }
        value
    }
}

fn with(base: &Map<String, Value>, name: &str, value: Value) -> Value {
    let mut object = base.clone();
    object.insert(name.to_owned(), value);
    object.into()
}

fn is_zero(value: &Value) -> bool {
    value.as_f64() == Some(0.0) || [json!(""), json!([]), json!({})].contains(value)
}
