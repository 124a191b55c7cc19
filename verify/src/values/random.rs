//! Valid values, drawn from a seed. The ends of the bounds come often, to meet each other.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::{Union, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Map, Value};

use super::{Collection, Domain, Object, Presence, Text, as_key, integer};

/// How many more items, or characters, than the least a random value has at most.
const MORE_ITEMS: usize = 4;
const MORE_CHARACTERS: usize = 12;

/// There is no `/`, so that no text is an absolute path or a URL.
const ODD_CHARACTERS: &str = " \t\n\0\"'`\\%_*?.,:;=-+#@$^|&<>()[]{}0189AZßİé\u{301}中😀";

impl Domain {
    pub(crate) fn random(&self, seed: u64, count: usize) -> Vec<Value> {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        let mut runner = TestRunner::new_with_rng(Config::default(), rng);
        let strategy = self.strategy();
        (0..count).filter_map(|_| Some(strategy.new_tree(&mut runner).ok()?.current())).collect()
    }

    fn strategy(&self) -> BoxedStrategy<Value> {
        match self {
            Self::Choice(values) => select(values.clone()).boxed(),
            &Self::Integer { min, max } => {
                let near_zero = (-10..=20_i128).prop_map(move |number| number.clamp(min, max));
                prop_oneof![Just(min), Just(max), near_zero, min..=max].prop_map(integer).boxed()
            }
            &Self::Float { min, max } => {
                // The width of the range may be past what a float holds.
                let between = (0.0..=1.0).prop_map(move |at: f64| min * (1.0 - at) + max * at);
                let numbers = prop_oneof![1 => Just(min), 1 => Just(max), 2 => between];
                numbers.prop_map(move |number| number.clamp(min, max).into()).boxed()
            }
            Self::Text(text) => texts(text).prop_map(Value::from).boxed(),
            Self::List(list) => items(list).prop_map(Value::from).boxed(),
            Self::Map { keys, values } => {
                let keys = vec(keys.strategy(), values.min + MORE_ITEMS);
                let entries = (keys, items(values)).prop_map(|(keys, values)| {
                    Value::Object(keys.into_iter().map(as_key).zip(values).collect())
                });
                entries.boxed()
            }
            Self::Object(object) => objects(object),
            Self::OneOf(forms) => Union::new(forms.iter().map(Self::strategy)).boxed(),
            Self::Inexact { domain, .. } => domain.strategy(),
        }
    }
}

fn texts(text: &Text) -> BoxedStrategy<String> {
    if !text.samples.is_empty() {
        return select(text.samples.clone()).boxed();
    }
    if text.is_secret {
        return Just(text.smallest()).boxed();
    }
    let lengths = text.min..=text.max.min(text.min + MORE_CHARACTERS);
    let letter = proptest::char::range('a', 'z');
    let any = prop_oneof![letter.clone(), select(Vec::from_iter(ODD_CHARACTERS.chars()))];
    let chars = prop_oneof![1 => vec(letter, lengths.clone()), 2 => vec(any, lengths)];
    chars.prop_map(String::from_iter).boxed()
}

fn items(collection: &Collection) -> impl Strategy<Value = Vec<Value>> + use<> {
    let Collection { min, max, is_unique, .. } = *collection;
    vec(collection.item.strategy(), min..=max.min(min + MORE_ITEMS)).prop_map(move |drawn| {
        let mut items = Vec::new();
        for item in drawn {
            if !is_unique || !items.contains(&item) {
                items.push(item);
            }
        }
        items
    })
}

fn objects(object: &Object) -> BoxedStrategy<Value> {
    let members = object.members.iter().map(|member| {
        let mut values = member.domain.strategy();
        if let Some(example) = member.example.clone() {
            values = prop_oneof![Just(example), values].boxed();
        }
        let name = member.name.clone();
        let entry = values.prop_map(move |value| (name.clone(), value));
        if member.presence == Presence::Optional {
            proptest::option::weighted(0.5, entry).boxed()
        } else {
            entry.prop_map(Some).boxed()
        }
    });
    let rest = object.rest.as_ref().map_or(Just(Value::Null).boxed(), |rest| rest.strategy());
    let parts = (rest, members.collect::<Vec<_>>());
    let objects = parts.prop_map(|(rest, members)| {
        let mut object: Map<_, _> = rest.as_object().cloned().unwrap_or_default();
        object.extend(members.into_iter().flatten());
        Value::Object(object)
    });
    objects.boxed()
}
