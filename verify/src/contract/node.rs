//! A schema as a tree of facts, in which equal meanings have one form.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::Value;

use super::literal::literal;

pub(super) type Facts = BTreeMap<String, Value>;

/// What is known of one value. Its facts are JSON Schema's keywords, and a few of our own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub facts: Facts,
    pub children: BTreeMap<Step, Node>,
}

/// The way from a node to one of its children.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    Property(String),
    Items,
    Keys,
    Values,
    /// One of the forms that the value may have. The fact `variants` has their order.
    Variant(String),
    /// A further schema that must hold, such as a part of `allOf` that could not be merged.
    Part(String),
    /// An entry of `$defs` that was not written out where it is used.
    Definition(String),
}

/// The facts that are prose. Two of a kind are joined, and never conflict.
const PROSE: [&str; 3] = ["definition", "description", "title"];

impl Node {
    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.facts.get(key)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.facts.insert(key.to_owned(), value.into());
    }

    pub(super) fn child(&mut self, step: Step) -> &mut Self {
        self.children.entry(step).or_default()
    }

    /// The texts of a fact that is one text or a list of them, such as `type` or `required`.
    pub(super) fn names(&self, key: &str) -> BTreeSet<&str> {
        match self.get(key) {
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
            other => other.and_then(Value::as_str).into_iter().collect(),
        }
    }

    pub(super) fn set_types(&mut self, types: BTreeSet<String>) {
        match <[String; 1]>::try_from(Vec::from_iter(types)) {
            Ok([only]) => self.set("type", only),
            Err(several) => self.set("type", several),
        }
    }

    pub(super) fn choices(&self) -> Option<&[Value]> {
        self.get("enum")?.as_array().map(Vec::as_slice)
    }

    pub(super) fn property(&self, name: &str) -> Option<&Self> {
        self.children.get(&Step::Property(name.to_owned()))
    }

    pub(super) fn properties(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.children.iter().filter_map(|(step, child)| match step {
            Step::Property(name) => Some((name.as_str(), child)),
            _ => None,
        })
    }

    /// The variants with their labels, in the order in which they are listed.
    pub(super) fn variants(&self) -> Vec<(&str, &Self)> {
        let order = self.get("variants").and_then(Value::as_array).into_iter().flatten();
        let order: BTreeMap<_, _> = order.filter_map(Value::as_str).zip(0..).collect();
        let mut variants = Vec::new();
        for (step, child) in &self.children {
            if let Step::Variant(label) = step {
                variants.push((label.as_str(), child));
            }
        }
        variants.sort_by_key(|(label, _)| order.get(label));
        variants
    }

    pub(super) fn with_variants(variants: Vec<Self>) -> Self {
        let mut node = Self::default();
        let mut uses = BTreeMap::new();
        let mut labels = Vec::new();
        for variant in variants {
            let mut label = variant.label().replace('#', "");
            let count = uses.entry(label.clone()).or_insert(0);
            *count += 1;
            if *count > 1 {
                label = format!("{label} #{count}");
            }
            labels.push(label.clone());
            node.children.insert(Step::Variant(label), variant);
        }
        node.set("variants", labels);
        node
    }

    /// A name for a variant that does not depend on its position: its tag, its members or its type.
    fn label(&self) -> String {
        const MAX_NAMES: usize = 3;
        let constant = |node: &Self| match node.choices()? {
            [Value::String(text)] => Some(text.clone()),
            [other] => Some(literal(other)),
            _ => None,
        };
        let required = self.names("required");
        let tag = |name: &&str| Some(format!("{name}={}", constant(self.property(name)?)?));
        if let Some(label) = constant(self).or_else(|| required.iter().find_map(tag)) {
            return label;
        }
        let names = if required.is_empty() { self.names("type") } else { required };
        if names.is_empty() {
            return "other".to_owned();
        }
        Vec::from_iter(names.into_iter().take(MAX_NAMES)).join("+")
    }

    /// Whether one node could not hold the facts of both.
    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        let fact_conflicts = other.facts.iter().any(|(key, theirs)| {
            self.get(key).is_some_and(|ours| {
                key == "variants" || (ours != theirs && joined(key, ours, theirs).is_none())
            })
        });
        fact_conflicts
            || other.children.iter().any(|(step, theirs)| {
                self.children.get(step).is_some_and(|ours| ours.conflicts_with(theirs))
            })
    }

    /// Adds what `other` says, which must not conflict with this.
    pub(super) fn merge(&mut self, other: Self) {
        for (key, theirs) in other.facts {
            let both = self.get(&key).and_then(|ours| joined(&key, ours, &theirs));
            self.facts.insert(key, both.unwrap_or(theirs));
        }
        for (step, theirs) in other.children {
            self.child(step).merge(theirs);
        }
    }

    /// Adds a schema that must hold as well: merged if it can be, or else as a part.
    pub(super) fn intersect(&mut self, other: Self) {
        if self.conflicts_with(&other) {
            let label =
                format!("allOf {}", self.children.range(Step::Part(String::new())..).count() + 1);
            self.children.insert(Step::Part(label), other);
        } else {
            self.merge(other);
        }
    }

    /// Sorts the default of a set, since a `HashSet` gives its items in another order each time.
    pub(super) fn sort_default_of_set(&mut self) {
        if self.get("uniqueItems") == Some(&Value::Bool(true))
            && let Some(Value::Array(items)) = self.facts.get_mut("default")
        {
            items.sort_by_cached_key(literal);
        }
    }
}

fn joined(key: &str, ours: &Value, theirs: &Value) -> Option<Value> {
    if PROSE.contains(&key) {
        return Some(format!("{}\n{}", ours.as_str()?, theirs.as_str()?).into());
    }
    if key != "required" {
        return None;
    }
    let both = ours.as_array()?.iter().chain(theirs.as_array()?);
    let names: Option<BTreeSet<_>> = both.map(Value::as_str).collect();
    Some(Value::from_iter(names?))
}

/// The characters that start or end a step, and so are percent-encoded in a name. The first must
/// be encoded first and decoded last.
const RESERVED: [char; 10] = ['%', '.', '[', ']', '{', '}', '<', '>', '(', ')'];

fn percent(character: char) -> String {
    format!("%{:02X}", u32::from(character))
}

/// An empty name is a lone `%`.
fn encode(name: &str) -> String {
    if name.is_empty() {
        return "%".to_owned();
    }
    RESERVED
        .iter()
        .fold(name.to_owned(), |name, &reserved| name.replace(reserved, &percent(reserved)))
}

fn decode(name: &str) -> String {
    let name = if name == "%" { String::new() } else { name.to_owned() };
    RESERVED
        .iter()
        .rfold(name, |name, &reserved| name.replace(&percent(reserved), &reserved.to_string()))
}

impl Step {
    /// Reads the step at the start of `place`, and gives the rest too.
    pub(super) fn read(place: &str) -> Option<(Self, &str)> {
        for step in [Self::Items, Self::Keys, Self::Values] {
            if let Some(rest) = place.strip_prefix(&step.to_string()) {
                return Some((step, rest));
            }
        }
        let enclosed = |open: &str, close: char, step: fn(String) -> Self| {
            let (name, rest) = place.strip_prefix(open)?.split_once(close)?;
            Some((step(decode(name)), rest))
        };
        let Some(place) = place.strip_prefix('.') else {
            return enclosed("<", '>', Self::Variant)
                .or_else(|| enclosed("($defs ", ')', Self::Definition))
                .or_else(|| enclosed("(", ')', Self::Part));
        };
        let (name, rest) = place.split_at(place.find(&RESERVED[1..]).unwrap_or(place.len()));
        (!name.is_empty()).then(|| (Self::Property(decode(name)), rest))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Property(name) => write!(formatter, ".{}", encode(name)),
            Self::Items => formatter.write_str("[]"),
            Self::Keys => formatter.write_str("{key}"),
            Self::Values => formatter.write_str("{value}"),
            Self::Variant(label) => write!(formatter, "<{}>", encode(label)),
            Self::Part(label) => write!(formatter, "({})", encode(label)),
            Self::Definition(name) => write!(formatter, "($defs {})", encode(name)),
        }
    }
}
