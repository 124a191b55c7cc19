//! Arguments at and just past every bound of a tool.

use serde_json::{Map, Value, json};

use crate::contract::{
    ANY_KEY, Bounds, Choices, Code, Derived, Field, Form, Layout, Number, OpaqueKind, Shape,
    Tagging, Variant,
};

/// A type that holds itself is followed this deep.
const MAX_DEPTH: usize = 4;

/// A text or a list is not built longer than this.
const MAX_COUNT: usize = 100_000;

pub(super) struct Case {
    pub value: Value,
    /// The field that the case is about, as a fault would name it.
    pub path: String,
    /// `None` if the value is within bounds.
    pub fault: Option<Code>,
}

impl Case {
    fn new(value: Value, fault: Option<Code>) -> Self {
        Self { value, path: String::new(), fault }
    }

    fn inside(self, step: &str, wrap: impl FnOnce(Value) -> Value) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{step}{dot}{}", self.path), value: wrap(self.value), ..self }
    }
}

pub(super) fn of_fields(fields: &[Field], depth: usize) -> Vec<Case> {
    let base = object(fields, depth);
    let mut cases = vec![Case::new(base.clone().into(), None)];
    if !fields.iter().any(|field| field.has_member(ANY_KEY)) {
        let unknown = Case::new(0.into(), Some(Code::ParamUnknown));
        cases.push(unknown.inside("no_such_key", |value| with(&base, "no_such_key", value)));
    }
    cases.extend(of_members(fields, &base, depth));
    cases
}

/// The cases of each field, in an object that is otherwise `base`.
fn of_members(fields: &[Field], base: &Map<String, Value>, depth: usize) -> Vec<Case> {
    let mut cases = Vec::new();
    for field in fields.iter().filter(|field| !field.shape.is_injected()) {
        if let Some(variants) = field.flattened {
            if let Shape::Derived(Derived { layout: Layout::Struct, .. }) = field.shape {
                cases.extend(of_members(variants[0].fields, base, depth));
            }
            continue;
        }
        if field.is_required() {
            let mut without = base.clone();
            without.remove(field.name);
            cases.push(Case {
                value: without.into(),
                path: field.name.into(),
                fault: Some(Code::ParamMissing),
            });
        }
        let mut own = of_shape(&field.shape, &field.bounds, depth + 1);
        // A read-only tool takes such a zero for "left out".
        own.retain(|case| field.is_required() || !field.excludes_zero(&case.value));
        let own = own.into_iter();
        cases
            .extend(own.map(|case| case.inside(field.name, |value| with(base, field.name, value))));
    }
    cases
}

fn with(base: &Map<String, Value>, name: &str, value: Value) -> Value {
    let mut object = base.clone();
    object.insert(name.into(), value);
    object.into()
}

fn of_shape(shape: &Shape, bounds: &Bounds, depth: usize) -> Vec<Case> {
    let (shape, bounds) = shape.on_wire(bounds);
    let wrong_type = |value| Case::new(value, Some(Code::ParamTypeMismatch));
    let mut cases = Vec::new();
    match shape {
        _ if depth > MAX_DEPTH => {}
        Shape::Bool => cases.extend([
            wrong_type(json!([])),
            Case::new(true.into(), None),
            Case::new(false.into(), None),
        ]),
        Shape::Integer { .. } | Shape::Float { .. } => {
            cases.push(wrong_type(json!([])));
            cases.extend(edges(bounds, |number| Some(number.to_json())));
        }
        Shape::Text => {
            cases.push(wrong_type(if bounds.or_integer { true.into() } else { 1.into() }));
            let texts = edges(bounds, |count| Some("x".repeat(small(count)?).into()));
            // Only its author knows text that matches a pattern.
            cases.extend(texts.filter(|case| case.fault.is_some() || bounds.pattern.is_none()));
        }
        Shape::List { item, .. } => {
            let list = |count| {
                (0..count)
                    .map(|index| sample(item, bounds.each(), depth, index))
                    .collect::<Vec<_>>()
            };
            // Any value that could be one item would be repaired.
            cases.push(wrong_type("no list".into()));
            cases.extend(edges(bounds, |count| Some(list(small(count)?).into())));
            let least = bounds.min_count();
            let most = bounds.max_count();
            let inner = of_shape(item, bounds.each(), depth + 1)
                .into_iter()
                .filter(|_| most > 0 && least <= MAX_COUNT);
            cases.extend(inner.map(|case| {
                case.inside("[0]", |first| {
                    std::iter::once(first).chain(list(least).into_iter().skip(1)).collect()
                })
            }));
        }
        Shape::Map { .. } => {
            cases.push(wrong_type(1.into()));
            let maps = edges(bounds, |count| {
                let count = small(count)?;
                let map = map(shape, bounds, depth, count);
                (map.len() == count).then(|| map.into())
            });
            cases.extend(maps);
        }
        Shape::Derived(Derived { layout: Layout::Struct, variants, .. }) => {
            cases.push(wrong_type(1.into()));
            cases.extend(of_fields(variants()[0].fields, depth));
        }
        Shape::Derived(Derived {
            layout: Layout::Enum { tagging: Tagging::Untagged, .. },
            variants,
            ..
        }) => {
            // What one variant refuses, another may take.
            let samples = variants().iter().map(|form| variant(form, Tagging::Untagged, depth));
            cases.extend(samples.map(|sample| Case::new(sample, None)));
        }
        Shape::Derived(Derived {
            layout: Layout::Enum { tagging: Tagging::External, .. },
            unit_names,
            ..
        }) => {
            cases.push(Case::new("no such variant".into(), Some(Code::ParamInvalid)));
            cases.extend(unit_names.iter().map(|name| Case::new((*name).into(), None)));
        }
        Shape::Derived(_) => cases.push(wrong_type(1.into())),
        Shape::Opaque { .. } if bounds.max_count() <= MAX_COUNT => {
            cases.push(Case::new(
                "x".repeat(bounds.max_count()).into(),
                Some(Code::ParamOutOfRange),
            ));
        }
        _ => {}
    }
    cases
}

/// `min - 1`, `min`, `max` and `max + 1`, as far as `build` can make them.
fn edges(bounds: &Bounds, build: impl Fn(Number) -> Option<Value>) -> impl Iterator<Item = Case> {
    let beyond = |limit, step: i8| match limit {
        Number::Int(int) if int.abs() < 1 << 63 => Number::Int(int + i128::from(step)),
        // Out here, adding one may not give another number.
        number => Number::Float(
            number.as_f64() + f64::from(step) * (number.as_f64().abs() / 1e6).max(1.0),
        ),
    };
    let limits = [(bounds.min, -1), (bounds.max, 1)]
        .into_iter()
        .filter_map(|(limit, step)| Some((limit?, step)));
    let numbers = limits.flat_map(move |(limit, step)| {
        [(limit, None), (beyond(limit, step), Some(Code::ParamOutOfRange))]
    });
    numbers.filter_map(move |(number, fault)| {
        Some(Case::new(build(number).filter(|value| !value.is_null())?, fault))
    })
}

fn small(count: Number) -> Option<usize> {
    count.to_json().as_u64().map(|count| count as usize).filter(|count| *count <= MAX_COUNT)
}

/// The required fields, each with its example if it has one.
fn object(fields: &[Field], depth: usize) -> Map<String, Value> {
    let required = fields.iter().filter(|field| field.is_required() && !field.shape.is_injected());
    let mut object = Map::new();
    for field in required {
        let levels = usize::from(field.flattened.is_none());
        let value = match field.example {
            Some(example) => example.to_json(),
            None => sample(&field.shape, &field.bounds, depth + levels, 0),
        };
        match value {
            Value::Object(members) if field.flattened.is_some() => object.extend(members),
            value => _ = object.insert(field.name.to_owned(), value),
        }
    }
    object
}

/// A value that is within bounds if one can be made up, and differs with `index` if it can.
fn sample(shape: &Shape, bounds: &Bounds, depth: usize, index: usize) -> Value {
    let (shape, bounds) = shape.on_wire(bounds);
    let least = bounds.min_count();
    let most = bounds.max_count();
    match (shape, bounds.min) {
        _ if depth > 2 * MAX_DEPTH => Value::Null,
        (Shape::Bool, _) => index.is_multiple_of(2).into(),
        (Shape::Integer { .. }, Some(Number::Int(min))) => {
            let next = Number::Int(min + index as i128);
            if bounds.contains(next) { next } else { Number::Int(min) }.to_json()
        }
        (Shape::Float { .. }, Some(min)) => min.to_json(),
        (Shape::Text, _) => index
            .to_string()
            .chars()
            .chain(std::iter::repeat_n('x', least.min(MAX_COUNT).saturating_sub(1)))
            .take(most)
            .collect::<String>()
            .into(),
        (Shape::List { item, .. }, _) => (0..least.min(MAX_COUNT))
            .map(|index| sample(item, bounds.each(), depth + 1, index))
            .collect(),
        (Shape::Map { .. }, _) => map(shape, bounds, depth, least.min(MAX_COUNT)).into(),
        (
            Shape::Derived(Derived {
                layout: Layout::Enum { tagging: Tagging::External, .. },
                unit_names: names @ [_, ..],
                ..
            }),
            _,
        ) => names[index % names.len()].into(),
        (Shape::Derived(Derived { layout: Layout::Enum { tagging, .. }, variants, .. }), _) => {
            variant(&variants()[0], *tagging, depth)
        }
        (Shape::Derived(Derived { variants, .. }), _) => object(variants()[0].fields, depth).into(),
        (Shape::Opaque { schema, .. }, _) => match OpaqueKind::of(*schema) {
            OpaqueKind::Format(format) => format.example.into(),
            OpaqueKind::Choices(Choices { names, .. }) => {
                names[index % names.len()].as_str().into()
            }
            OpaqueKind::Other => json!({}),
        },
        _ => json!({}),
    }
}

fn variant(variant: &Variant, tagging: Tagging, depth: usize) -> Value {
    let mut content = match variant.newtype_field() {
        Some(inner) => sample(&inner.shape, &inner.bounds, depth + 1, 0),
        None => object(variant.fields, depth).into(),
    };
    match (tagging, variant.form) {
        (Tagging::External, _) => json!({variant.name: content}),
        (Tagging::Internal { tag }, _) => {
            content[tag] = variant.name.into();
            content
        }
        (Tagging::Adjacent { tag, .. }, Form::Unit) => json!({tag: variant.name}),
        (Tagging::Adjacent { tag, content: key }, _) => json!({tag: variant.name, key: content}),
        (Tagging::Untagged, Form::Unit) => Value::Null,
        (Tagging::Untagged, _) => content,
    }
}

fn map(shape: &Shape, bounds: &Bounds, depth: usize, count: usize) -> Map<String, Value> {
    let Shape::Map { key, value } = shape else { return Map::new() };
    let entry = |index| {
        let key = sample(key, bounds.keys(), depth + 1, index);
        (
            key.as_str().map_or_else(|| key.to_string(), str::to_owned),
            sample(value, bounds.each(), depth + 1, index),
        )
    };
    (0..count).map(entry).collect()
}
