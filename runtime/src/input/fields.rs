//! The members of an object, matched to fields and taken one by one.

use serde_json::{Map, Value};

use super::check::{Mode, Problem, Repair, Step};
use super::names::{nearest, respelt};
use super::{Check, Decoder, Injected, Rules};
use crate::contract::wording::expected_type;
use crate::contract::{Derived, Field, Literal, Shape};

/// Keys that models often put around the arguments. One is removed even if it holds no known key.
const WRAPPERS: [&str; 6] = ["args", "arguments", "input", "kwargs", "parameters", "params"];

/// An object that is being decoded.
pub struct Fields<'c, 'a> {
    check: &'c mut Check<'a>,
    fields: &'c [Field],
    /// Where the values of `fields` start in [`Check::sent`].
    start: usize,
    /// The index of the field that [`Self::take`] decodes.
    next: usize,
    /// The one field of a newtype adds no step to a path.
    is_named: bool,
}

/// What there is to decode for one field.
enum Given {
    Value(Value),
    Nothing,
    /// The check has noted it.
    Fault,
}

/// The state of the check from before it entered a field.
struct Entered {
    mark: usize,
    was_in_secret: bool,
}

impl<'c, 'a> Fields<'c, 'a> {
    pub(super) fn of_object(
        object: Map<String, Value>,
        fields: &'c [Field],
        check: &'c mut Check<'a>,
    ) -> Self {
        let start = check.sent.len();
        check.sent.extend(fields.iter().map(|_| None));
        let mut this = Self { check, fields, start, next: 0, is_named: true };
        if !object.is_empty() {
            this.fill(object, true);
        }
        this
    }

    pub(super) fn of_newtype(value: Value, field: &'c [Field], check: &'c mut Check<'a>) -> Self {
        let start = check.sent.len();
        check.sent.push(Some(value));
        Self { check, fields: field, start, next: 0, is_named: false }
    }

    #[inline]
    fn sent(&mut self, index: usize) -> &mut Option<Value> {
        &mut self.check.sent[self.start + index]
    }

    /// The names that the model is shown.
    fn visible(&self) -> impl Iterator<Item = &'static str> + Clone + use<'c> {
        self.fields.iter().filter(|field| !field.shape.is_injected()).map(|field| field.name)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name && !field.shape.is_injected())
    }

    fn fill(&mut self, object: Map<String, Value>, may_unwrap: bool) {
        let mut strays = Vec::new();
        for (key, value) in object {
            match self.index_of(&key) {
                Some(index) => *self.sent(index) = Some(value),
                None if !self.check.mode.is_strict
                    && self.check.rules.ignored_keys.contains(&key) => {}
                None => strays.push((key, value)),
            }
        }
        if !strays.is_empty() {
            self.place_strays(strays, may_unwrap);
        }
    }

    /// Repairs or refuses the members whose key is the name of no field.
    #[cold]
    fn place_strays(&mut self, mut strays: Vec<(String, Value)>, may_unwrap: bool) {
        if let [(key, value)] = &mut strays[..]
            && may_unwrap
            && let Some(inner) = self.wrapped(key, value)
        {
            let mark = self.check.mark();
            self.check.repair(Repair::Unwrapped);
            self.check.place_at_key(mark, key);
            return self.fill(inner, false);
        }
        for (key, value) in strays {
            let mark = self.check.mark();
            let meant = if self.check.may_repair() { respelt(&key, self.visible()) } else { None };
            match meant.and_then(|name| self.index_of(name)) {
                Some(index) => {
                    let name = self.fields[index].name;
                    if self.sent(index).is_some() {
                        self.check.fault::<()>(|_| Problem::Twice(name));
                    } else {
                        self.check.repair(Repair::Renamed(name));
                        *self.sent(index) = Some(value);
                    }
                }
                None => {
                    let names = self.visible();
                    self.check.fault::<()>(|_| Problem::Unknown {
                        nearest: nearest(&key, names.clone()),
                        known: names.collect(),
                    });
                }
            }
            self.check.place_at_key(mark, &key);
        }
    }

    /// The object inside the only key, if that key can be nothing but a wrapper.
    fn wrapped(&mut self, key: &str, value: &mut Value) -> Option<Map<String, Value>> {
        let is_alone = self.check.sent[self.start..].iter().all(Option::is_none);
        let is_usual = WRAPPERS.contains(&key);
        let may_be_field = respelt(key, self.visible()).is_some()
            || (!is_usual && nearest(key, self.visible()).is_some());
        if !self.check.may_repair() || !is_alone || may_be_field {
            return None;
        }
        let inner = match value {
            Value::Object(inner) => std::mem::take(inner),
            Value::String(text) if text.len() <= self.check.rules.size.bytes => {
                let parsed = serde_json::from_str(text).ok()?;
                self.check.rules.size.check(&parsed).ok()?;
                parsed
            }
            _ => return None,
        };
        let names_a_field = inner.keys().any(|key| respelt(key, self.visible()).is_some());
        (names_a_field || is_usual).then_some(inner)
    }

    /// Decodes the next field. `None` means that the check has a fault.
    #[inline]
    pub fn take<T>(&mut self, decoder: Decoder<T>) -> Option<T> {
        self.take_or_inject(decoder, Injected::NONE)
    }

    pub(super) fn take_or_inject<T>(
        &mut self,
        decoder: Decoder<T>,
        injected: Injected<'_>,
    ) -> Option<T> {
        let field = &self.fields[self.next];
        let entered = self.enter(field);
        let given = match self.sent(self.next).take() {
            Some(value) if !may_mean_nothing(&value) => Given::Value(value),
            sent => self.given(field, sent),
        };
        let decoded = match given {
            Given::Value(value) => (decoder.decode)(value, &field.bounds, self.check),
            Given::Nothing => (decoder.absent)(injected).or_else(|| self.missing(field)),
            Given::Fault => None,
        };
        self.leave(field, entered);
        decoded
    }

    /// Takes the fields from `index` on before the others. Their notes still come last.
    pub(super) fn take_ahead<T>(&mut self, index: usize, take: impl FnOnce(&mut Self) -> T) -> T {
        let next = std::mem::replace(&mut self.next, index);
        let mark = self.check.mark();
        let taken = take(self);
        self.next = next;
        self.check.last_notes = mark..self.check.mark();
        taken
    }

    #[inline]
    fn enter(&mut self, field: &Field) -> Entered {
        let entered = Entered { mark: self.check.mark(), was_in_secret: self.check.in_secret };
        self.check.in_secret |= field.secret;
        self.check.depth += usize::from(self.is_named);
        entered
    }

    #[inline]
    fn leave(&mut self, field: &Field, entered: Entered) {
        self.next += 1;
        self.check.in_secret = entered.was_in_secret;
        self.check.depth -= usize::from(self.is_named);
        if self.is_named {
            self.check.place(entered.mark, Step::Name(field.name));
        }
    }

    /// What was sent, else the default. `null` and empty text mean "left out" where that is allowed.
    fn given(&mut self, field: &Field, sent: Option<Value>) -> Given {
        match sent {
            Some(Value::Null) if !field.is_required() && self.check.mode.is_strict => {
                self.check.mismatch::<()>(expected_type(&field.shape, &field.bounds), &Value::Null);
                return Given::Fault;
            }
            Some(Value::Null) if !field.is_required() => {}
            Some(Value::String(text)) if self.check.may_repair() && is_nothing(&text, field) => {
                self.check.repair(Repair::LeftOut);
            }
            Some(value) => return Given::Value(value),
            None => {}
        }
        match field.default.map(Literal::to_json) {
            None | Some(Value::Null) => Given::Nothing,
            Some(default) => {
                self.check.defaulted(&default);
                Given::Value(default)
            }
        }
    }

    fn missing<T>(&mut self, field: &Field) -> Option<T> {
        self.check.fault(|_| Problem::Missing(Box::new(*field)))
    }
}

impl Drop for Fields<'_, '_> {
    fn drop(&mut self) {
        self.check.sent.truncate(self.start);
    }
}

#[inline]
fn may_mean_nothing(value: &Value) -> bool {
    matches!(value.as_str(), Some("" | "null")) || value.is_null()
}

/// Whether `text`, which is empty or `"null"`, can only mean that the field is left out.
fn is_nothing(text: &str, field: &Field) -> bool {
    !field.is_required()
        && match field.shape.on_wire(&field.bounds).0 {
            Shape::Text | Shape::Opaque { .. } => false,
            Shape::Derived(Derived { unit_names, .. }) => {
                respelt(text, unit_names.iter().copied()).is_none()
            }
            _ => true,
        }
}

/// Decodes a default or an example of `field`, with no repairs, and gives each fault's message.
pub fn trial<T>(field: &Field, value: Value, decoder: Decoder<T>) -> Vec<String> {
    if value.is_null() && field.shape.is_optional() {
        return Vec::new();
    }
    let rules = Rules::default();
    let mut check = Check::new(&rules, Mode { is_strict: true, ..Mode::default() });
    let object = Map::from_iter([(field.name.to_owned(), value)]);
    Fields::of_object(object, std::slice::from_ref(field), &mut check).take(decoder);
    match check.finish() {
        Ok(_) => Vec::new(),
        Err(failure) => failure.faults().map(|fault| fault.message.clone()).collect(),
    }
}
