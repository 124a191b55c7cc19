//! Arguments for a tool, made from its contract.

mod edges;
mod largest;
mod of_contract;
mod of_schema;
mod path;
mod random;
mod shrink;
mod text;

use serde_json::{Map, Value};

pub(crate) use self::edges::{Case, Expected};
pub(crate) use self::shrink::shrink;
pub(crate) use self::text::MADE_UP_SECRET;
use self::text::Text;

/// No list or map is built with more items. A bound beyond it is not tried.
const MAX_ITEMS: usize = 100_000;

/// The values that a parameter takes, as JSON.
#[derive(Clone)]
pub(crate) enum Domain {
    /// One of these, such as the names of an enum. There is at least one.
    Choice(Vec<Value>),
    Integer {
        min: i128,
        max: i128,
    },
    Float {
        min: f64,
        max: f64,
    },
    Text(Text),
    List(Collection),
    Map {
        keys: Box<Domain>,
        values: Collection,
    },
    Object(Object),
    /// Forms that a value tells apart, as by a tag. There is at least one.
    OneOf(Vec<Domain>),
    /// Values that may be refused for reasons that the contract does not show, and whose neighbours
    /// may be taken: those of an untagged enum, or of a type that only serde knows.
    Inexact {
        domain: Box<Domain>,
        max_bytes: Option<usize>,
    },
}

/// The items of a list, or the values of a map.
#[derive(Clone)]
pub(crate) struct Collection {
    item: Box<Domain>,
    min: usize,
    max: usize,
    is_unique: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Object {
    members: Vec<Member>,
    /// The entries of a flattened map.
    rest: Option<Box<Domain>>,
    /// Set if a key that is no member need not be refused under its own name.
    is_open: bool,
}

#[derive(Clone)]
struct Member {
    name: String,
    domain: Domain,
    presence: Presence,
    is_secret: bool,
    example: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Required,
    /// This form needs it, but the object without it may be another form.
    PartOfForm,
    Optional,
}

impl Domain {
    /// The smallest valid value. If none can be made up, it is a near miss.
    pub(crate) fn smallest(&self) -> Value {
        match self {
            Self::Choice(values) => values[0].clone(),
            Self::Integer { min, max } => integer(0.clamp(*min, *max)),
            Self::Float { min, max } => 0.0_f64.clamp(*min, *max).into(),
            Self::Text(text) => text.smallest().into(),
            Self::List(list) => list.items(list.min).unwrap_or_default().into(),
            Self::Map { keys, values } => {
                entries(keys, values, values.min).unwrap_or_default().into()
            }
            Self::Object(object) => object.smallest().into(),
            Self::OneOf(forms) => forms[0].smallest(),
            Self::Inexact { domain, .. } => domain.smallest(),
        }
    }

    /// The smallest value, but with the `example` of each required field that has one.
    pub(crate) fn typical(&self) -> Value {
        match self {
            Self::Object(object) => {
                let mut value = object.smallest();
                for member in object.needed() {
                    let typical = member.example.clone().unwrap_or_else(|| member.domain.typical());
                    value.insert(member.name.clone(), typical);
                }
                value.into()
            }
            Self::OneOf(forms) => forms[0].typical(),
            _ => self.smallest(),
        }
    }

    /// A valid value that is another for each `index`, for as long as there are more.
    fn nth(&self, index: usize) -> Option<Value> {
        match self {
            Self::Choice(values) => values.get(index).cloned(),
            Self::Integer { min, max } => {
                let first = 0.clamp(*min, *max);
                let up = first + index as i128;
                let number = if up <= *max { up } else { first - (up - max) };
                (number >= *min).then(|| integer(number))
            }
            Self::Float { min, max } => {
                let share = 1.0 / (index + 1) as f64;
                Some((min * share + max * (1.0 - share)).clamp(*min, *max).into())
            }
            Self::Text(text) => text.nth(index).map(Value::from),
            Self::Object(object) => {
                let mut value = object.smallest();
                let (name, varied) =
                    object.needed().find_map(|it| Some((&it.name, it.domain.nth(index)?)))?;
                value.insert(name.clone(), varied);
                Some(value.into())
            }
            Self::OneOf(forms) => forms[0].nth(index),
            Self::Inexact { domain, .. } => domain.nth(index),
            Self::List(_) | Self::Map { .. } => (index == 0).then(|| self.smallest()),
        }
    }

    fn exactly(value: impl Into<Value>) -> Self {
        Self::Choice(vec![value.into()])
    }

    fn one_of(mut forms: Vec<Self>) -> Option<Self> {
        if forms.len() > 1 { Some(Self::OneOf(forms)) } else { forms.pop() }
    }

    fn inexact(self) -> Self {
        Self::Inexact { domain: Box::new(self), max_bytes: None }
    }
}

impl Collection {
    /// `count` valid items, which differ if they can. `None` if there cannot be so many.
    fn items(&self, count: usize) -> Option<Vec<Value>> {
        if count > MAX_ITEMS {
            return None;
        }
        let item = |index| {
            self.item.nth(index).or_else(|| (!self.is_unique).then(|| self.item.smallest()))
        };
        (0..count).map(item).collect()
    }
}

impl Object {
    fn needed(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.presence != Presence::Optional)
    }

    fn smallest(&self) -> Map<String, Value> {
        let mut value = match self.rest.as_ref().map(|rest| rest.smallest()) {
            Some(Value::Object(entries)) => entries,
            _ => Map::new(),
        };
        value.extend(self.needed().map(|member| (member.name.clone(), member.domain.smallest())));
        value
    }
}

impl Member {
    fn new(name: &str, domain: Domain, presence: Presence) -> Self {
        Self { name: name.to_owned(), domain, presence, is_secret: false, example: None }
    }
}

fn entries(keys: &Domain, values: &Collection, count: usize) -> Option<Map<String, Value>> {
    let values = values.items(count)?.into_iter().enumerate();
    values.map(|(index, value)| Some((as_key(keys.nth(index)?), value))).collect()
}

fn as_key(key: Value) -> String {
    match key {
        Value::String(key) => key,
        other => other.to_string(),
    }
}

/// Past 64 bits, it is the nearest float.
fn integer(number: i128) -> Value {
    serde_json::Number::from_i128(number).map_or_else(|| (number as f64).into(), Value::Number)
}
