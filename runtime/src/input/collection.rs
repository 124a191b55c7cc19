//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use serde_json::{Map, Value};

use super::check::Step;
use super::codec::optional;
use super::left_out::WORDS_FOR_NOTHING;
use super::note::{Problem, Repair};
use super::quoted::{self, TooWide};
use super::{Check, Codec, Decoder, Native, ToolInput};
use crate::contract::wording::{Unit, expected_type};
use crate::contract::{Bounds, Shape};

/// The codec of a collection whose items need the codec `C`, and whose keys need `K`.
pub struct Each<C, K>(PhantomData<(C, K)>);

/// The type of a list's items.
struct Item<T> {
    shape: &'static Shape,
    decoder: Decoder<T>,
}

impl<T> Item<T> {
    fn of<C: Codec<T>>() -> Self {
        Self { shape: &C::SHAPE, decoder: C::DECODER }
    }
}

/// Whether `value` cannot also be several items, no item, or a list that is badly written.
fn is_one_item(value: &Value, item: &Shape, bounds: &Bounds) -> bool {
    let expected = expected_type(item, bounds.each());
    match value {
        _ if expected == "array" => false,
        Value::Null => false,
        Value::Object(object) => !object.is_empty(),
        Value::String(text) if expected == "object" && text.trim_start().starts_with('{') => true,
        Value::String(text) => {
            let may_separate =
                |character: char| character.is_whitespace() || ",;|[{".contains(character);
            !WORDS_FOR_NOTHING.contains(&text.as_str()) && !text.contains(may_separate)
        }
        _ => true,
    }
}

impl Check<'_> {
    /// The list or object that `value` is the JSON text of, or else `value` itself.
    #[inline]
    pub(super) fn unquote(&mut self, value: Value, expected: &'static str) -> Option<Value> {
        let opener = if expected == "array" { '[' } else { '{' };
        if let Value::String(text) = &value
            && self.may_repair()
            && text.len() <= self.rules.size.bytes
            && text.trim_start().starts_with(opener)
        {
            match quoted::parse(text, self.room.values) {
                Ok(Some(parsed)) => return self.unquoted(parsed, expected),
                Ok(None) => {}
                Err(TooWide) => return self.too_wide(),
            }
        }
        Some(value)
    }

    pub(super) fn too_wide<T>(&mut self) -> Option<T> {
        self.fault(|check| Problem::TooWide(check.rules.size.values))
    }

    /// Accepts a value that was read from JSON text, if it is within the server's limits.
    pub(super) fn unquoted(&mut self, parsed: Value, kind: &'static str) -> Option<Value> {
        match self.rules.size.check_at(&parsed, self.depth) {
            Ok(weight) => self.room = self.room.beside(weight),
            Err(problem) => return self.fault(|_| problem),
        }
        self.repair(Repair::Unquoted(kind));
        Some(parsed)
    }

    pub(super) fn object(&mut self, value: Value) -> Option<Map<String, Value>> {
        match self.unquote(value, "object")? {
            Value::Object(map) => Some(map),
            other => self.mismatch("object", &other),
        }
    }

    /// Takes a value that is no list for a list of one item, if it can only be that.
    #[cold]
    fn only_item<T>(&mut self, value: Value, bounds: &Bounds, item: &Item<T>) -> Option<T> {
        let may_list = self.may_repair() && self.untagged_depth != Some(self.depth);
        if may_list && bounds.contains_count(1) && is_one_item(&value, item.shape, bounds) {
            // All that a fault shows of a list or an object is its type.
            let shown = if value.is_object() { Map::new().into() } else { value.clone() };
            let attempt = self.attempt(|check| (item.decoder.decode)(value, bounds.each(), check));
            if !attempt.is_valid() {
                return self.mismatch("array", &shown);
            }
            self.repair(Repair::Listed);
            let mark = self.mark();
            let decoded = self.adopt(attempt);
            self.place(mark, Step::Index(0));
            return decoded;
        }
        self.mismatch("array", &value)
    }

    /// Decodes a list into what `new` makes. `keep` adds an item, and says whether it was new.
    fn items<T, L>(
        &mut self,
        value: Value,
        bounds: &Bounds,
        item: Item<T>,
        new: impl FnOnce(usize) -> L,
        keep: impl Fn(&mut L, T) -> bool,
    ) -> Option<L> {
        let items = match self.unquote(value, "array")? {
            Value::Array(items) => items,
            other => {
                let only = self.only_item(other, bounds, &item)?;
                let mut list = new(1);
                keep(&mut list, only);
                return Some(list);
            }
        };
        let decoder = item.decoder;
        let mut is_valid = self.count_within(items.len(), bounds, Unit::Items).is_some();
        let count = items.len().min(bounds.max_count());
        if count == 0 {
            self.keep_value(|| "[]".into());
        }
        if self.mode.keeps_values {
            // Growing step by step would leave as much again behind.
            self.notes.reserve(count);
        }
        let mut list = new(count);
        self.depth += 1;
        for (index, item) in items.into_iter().take(count).enumerate() {
            let mark = self.mark();
            let item = (decoder.decode)(item, bounds.each(), self);
            let is_new = item.map(|item| keep(&mut list, item));
            if is_new == Some(false) {
                self.fault::<()>(|_| Problem::Repeated);
            }
            is_valid &= is_new == Some(true);
            self.place(mark, Step::Index(index));
            if self.is_out_of_room {
                is_valid = false;
                break;
            }
        }
        self.depth -= 1;
        is_valid.then_some(list)
    }

    fn entries<K, V, M: Default + Extend<(K, V)>>(
        &mut self,
        value: Value,
        bounds: &Bounds,
        keys: Decoder<K>,
        values: Decoder<V>,
    ) -> Option<M> {
        let mut entries = self.object(value)?;
        let mut is_valid = self.count_within(entries.len(), bounds, Unit::Entries).is_some();
        if self.mode.keeps_values {
            entries.sort_keys();
        }
        if entries.is_empty() {
            self.keep_value(|| "{}".into());
        }
        let mut map = M::default();
        self.depth += 1;
        for (name, value) in entries.into_iter().take(bounds.max_count()) {
            let mark = self.mark();
            self.in_key = true;
            let key = (keys.decode)(name.as_str().into(), bounds.keys(), self);
            self.in_key = false;
            let entry = key.zip((values.decode)(value, bounds.each(), self));
            is_valid &= entry.is_some();
            map.extend(entry);
            self.place_at_key(mark, &name);
            if self.is_out_of_room {
                is_valid = false;
                break;
            }
        }
        self.depth -= 1;
        is_valid.then_some(map)
    }
}

/// Gives a collection the [`Each`] codec, and makes it a [`ToolInput`] if its parts are.
macro_rules! collection {
    (
        for[$($part:ident $(: $($bound:path),*)?);*] $(with[$hasher:ident])?
        => $type:ty, where[$($codecs:tt)*], $shape:expr, $decode:expr
    ) => {
        impl<$($part $(: $($bound +)*)?,)* $($hasher: BuildHasher + Default,)? C, K> Codec<$type>
            for Each<C, K>
        where
            $($codecs)*
        {
            const SHAPE: Shape = $shape;
            const DECODER: Decoder<$type> = Decoder::required($decode);
        }

        impl<$($part: ToolInput $($(+ $bound)*)?,)* $($hasher: BuildHasher + Default + Send + 'static)?>
            ToolInput for $type
        {
            const SHAPE: Shape = <Each<Native, Native> as Codec<Self>>::SHAPE;
            const IS_CONVERTED: bool = $($part::IS_CONVERTED)||*;

            fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
                (<Each<Native, Native> as Codec<Self>>::DECODER.decode)(value, bounds, check)
            }
        }
    };
}

collection! {
    for[T] => Vec<T>, where[C: Codec<T>],
    Shape::List { item: &C::SHAPE, unique: false },
    |value, bounds, check| check.items(value, bounds, Item::of::<C>(), Vec::with_capacity, |list, item| {
        list.push(item);
        true
    })
}

collection! {
    for[T] => VecDeque<T>, where[C: Codec<T>],
    <Self as Codec<Vec<T>>>::SHAPE,
    |value, bounds, check| (<Self as Codec<Vec<T>>>::DECODER.decode)(value, bounds, check).map(Into::into)
}

collection! {
    for[T: Ord] => BTreeSet<T>, where[C: Codec<T>],
    Shape::List { item: &C::SHAPE, unique: true },
    |value, bounds, check| check.items(value, bounds, Item::of::<C>(), |_| BTreeSet::new(), BTreeSet::insert)
}

collection! {
    for[T: Eq, Hash] with[S] => HashSet<T, S>, where[C: Codec<T>],
    Shape::List { item: &C::SHAPE, unique: true },
    |value, bounds, check| check.items(value, bounds, Item::of::<C>(), |_| HashSet::default(), HashSet::insert)
}

collection! {
    for[N: Ord; T] => BTreeMap<N, T>, where[C: Codec<T>, K: Codec<N>],
    Shape::Map { key: &K::SHAPE, value: &C::SHAPE },
    |value, bounds, check| check.entries(value, bounds, K::DECODER, C::DECODER)
}

collection! {
    for[N: Eq, Hash; T] with[S] => HashMap<N, T, S>, where[C: Codec<T>, K: Codec<N>],
    Shape::Map { key: &K::SHAPE, value: &C::SHAPE },
    |value, bounds, check| check.entries(value, bounds, K::DECODER, C::DECODER)
}

impl<C: Codec<Value>, K: Codec<String>> Codec<Map<String, Value>> for Each<C, K> {
    const SHAPE: Shape = Shape::Map { key: &K::SHAPE, value: &C::SHAPE };
    const DECODER: Decoder<Map<String, Value>> = Decoder::required(|value, bounds, check| {
        check.entries(value, bounds, K::DECODER, C::DECODER)
    });
}

impl<T, C, K> Codec<Option<T>> for Each<C, K>
where
    Self: Codec<T>,
{
    const SHAPE: Shape = Shape::Optional(&<Self as Codec<T>>::SHAPE);
    const DECODER: Decoder<Option<T>> = Decoder::new(optional::<T, Self>, |_| Some(None));
}

impl<T, C, K> Codec<Box<T>> for Each<C, K>
where
    Self: Codec<T>,
{
    const SHAPE: Shape = <Self as Codec<T>>::SHAPE;
    const DECODER: Decoder<Box<T>> = Decoder::new(
        |value, bounds, check| {
            (<Self as Codec<T>>::DECODER.decode)(value, bounds, check).map(Box::new)
        },
        |injected| (<Self as Codec<T>>::DECODER.absent)(injected).map(Box::new),
    );
}
