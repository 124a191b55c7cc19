//! Matching the members of an object to the fields that they are for.

use serde_json::{Map, Value};

use super::Fields;
use super::names::{nearest, respelt};
use super::note::{Problem, Repair};
use super::quoted::{self, TooWide};
use crate::contract::{ANY_KEY, Field};

/// Keys that models often put around the arguments. One is removed even if it holds no known key.
const WRAPPERS: [&str; 6] = ["args", "arguments", "input", "kwargs", "parameters", "params"];

impl Fields<'_, '_> {
    /// Gives each member to its field. A flattened field gets an object of the members that are its.
    pub(super) fn fill(&mut self, object: Map<String, Value>, may_unwrap: bool) {
        let mut strays = Vec::new();
        for (key, value) in object {
            match self.index_of(&key) {
                Some(index) => self.put(index, key, value),
                None if !self.check.mode.is_strict
                    && self.check.rules.ignored_keys.contains(&key) => {}
                None => strays.push((key, value)),
            }
        }
        if !strays.is_empty() {
            self.place_strays(strays, may_unwrap);
        }
    }

    #[inline]
    fn index_of(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.has_member(name))
    }

    #[inline]
    fn put(&mut self, index: usize, name: String, value: Value) {
        if self.fields[index].flattened.is_none() {
            *self.sent(index) = Some(value);
        } else {
            self.sent(index).get_or_insert(Value::Null)[name] = value;
        }
    }

    fn is_sent(&mut self, index: usize, name: &str) -> bool {
        let is_flattened = self.fields[index].flattened.is_some();
        self.sent(index).as_ref().is_some_and(|sent| !is_flattened || sent.get(name).is_some())
    }

    /// Repairs or refuses the members whose key is the name of no field.
    #[cold]
    fn place_strays(&mut self, mut strays: Vec<(String, Value)>, may_unwrap: bool) {
        let keys = Keys::of(self.fields);
        let map = self.index_of(ANY_KEY);
        if let [(key, value)] = &mut strays[..]
            && may_unwrap
            && map.is_none()
            && let Some(inner) = self.wrapped(&keys, key, value)
        {
            let mark = self.check.mark();
            self.check.repair(Repair::Unwrapped);
            self.check.place_at_key(mark, key);
            return self.fill(inner, false);
        }
        for (key, value) in strays {
            let mark = self.check.mark();
            // Beside a flattened map, a key that is nearly a name may just as well be an entry.
            let meant = keys.aliased(&key).or_else(|| keys.respelt(&key).filter(|_| map.is_none()));
            match (meant.filter(|_| self.check.may_repair()), map) {
                (Some(name), _) => self.rename(name, value),
                (None, Some(map)) => self.put(map, key.clone(), value),
                (None, None) => {
                    self.check.fault::<()>(|_| Problem::Unknown {
                        nearest: keys.aliased(&key).or_else(|| keys.nearest(&key)),
                        known: keys.names.clone(),
                    });
                }
            }
            self.check.place_at_key(mark, &key);
        }
    }

    fn rename(&mut self, name: &'static str, value: Value) {
        let Some(index) = self.index_of(name) else { return };
        if self.is_sent(index, name) {
            self.check.fault::<()>(|_| Problem::Twice(name));
        } else {
            self.check.repair(Repair::Renamed(name));
            self.put(index, name.to_owned(), value);
        }
    }

    /// The object inside the only key, if that key can be nothing but a wrapper.
    fn wrapped(&mut self, keys: &Keys, key: &str, value: &mut Value) -> Option<Map<String, Value>> {
        let is_usual = WRAPPERS.contains(&key);
        let may_be_field = keys.means_a_field(key) || (!is_usual && keys.nearest(key).is_some());
        if !self.check.may_repair() || !self.is_nothing_sent() || may_be_field {
            return None;
        }
        let is_wrapper = |inner: &Map<String, Value>| {
            is_usual || inner.keys().any(|key| keys.means_a_field(key))
        };
        match value {
            Value::Object(inner) if is_wrapper(inner) => Some(std::mem::take(inner)),
            Value::String(text) if text.len() <= self.check.rules.size.bytes => {
                let inner = match quoted::parse(text, self.check.room.values) {
                    Ok(Some(Value::Object(inner))) => inner,
                    Err(TooWide) if is_usual => return self.check.too_wide(),
                    _ => return None,
                };
                let weight = self.check.rules.size.check(&inner).ok()?;
                self.check.room = self.check.room.beside(weight);
                is_wrapper(&inner).then_some(inner)
            }
            _ => None,
        }
    }
}

/// The keys of an object.
#[derive(Default)]
struct Keys {
    /// Those that the model is shown, each once.
    names: Vec<&'static str>,
    /// Each alias, with its name.
    aliases: Vec<(&'static str, &'static str)>,
}

impl Keys {
    fn of(fields: &[Field]) -> Self {
        let mut keys = Self::default();
        for member in fields.iter().flat_map(Field::members) {
            if member.key != member.name {
                keys.aliases.push((member.key, member.name));
            } else if member.name != ANY_KEY && !keys.names.contains(&member.name) {
                keys.names.push(member.name);
            }
        }
        keys
    }

    fn aliased(&self, key: &str) -> Option<&'static str> {
        self.aliases.iter().find(|(alias, _)| *alias == key).map(|(_, name)| *name)
    }

    fn respelt(&self, key: &str) -> Option<&'static str> {
        respelt(key, self.names.iter().copied())
    }

    fn nearest(&self, key: &str) -> Option<&'static str> {
        nearest(key, self.names.iter().copied())
    }

    fn means_a_field(&self, key: &str) -> bool {
        self.aliased(key).or_else(|| self.respelt(key)).is_some()
    }
}
