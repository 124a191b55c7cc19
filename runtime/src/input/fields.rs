//! The members of an object, matched to fields and taken one by one.

use serde_json::{Map, Value};

use super::check::{Step, respelt};
use super::{Check, Decoder, Derived, Field, Findings, Problem, Repair, Rules, Shape};

/// Keys that wrap the arguments even when there are none.
const WRAPPERS: [&str; 6] = ["args", "arguments", "input", "kwargs", "parameters", "params"];

pub struct Fields<'c, 'a> {
    pub(crate) check: &'c mut Check<'a>,
    fields: &'c [Field],
    /// Where the values of `fields` start in [`Check::sent`].
    start: usize,
    /// The index of the field that [`Self::take`] decodes.
    next: usize,
    /// The one field of a newtype adds no step to a path.
    is_named: bool,
}

impl<'c, 'a> Fields<'c, 'a> {
    pub(crate) fn of_object(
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
                None if !self.check.strict && self.check.rules.ignored_keys.contains(&key) => {}
                None => strays.push((key, value)),
            }
        }
        if !strays.is_empty() {
            self.place_strays(strays, may_unwrap);
        }
    }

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
            let name = respelt(&key, self.visible()).filter(|_| self.check.may_repair());
            match name.zip(name.and_then(|name| self.index_of(name))) {
                Some((name, index)) if self.check.sent[self.start + index].is_none() => {
                    self.check.repair(Repair::Renamed(name));
                    *self.sent(index) = Some(value);
                }
                Some((name, _)) => _ = self.check.fault::<()>(|_| Problem::Twice(name)),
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
            Value::String(text) if text.len() <= self.check.rules.limits.bytes => {
                let parsed = serde_json::from_str(text).ok()?;
                self.check.rules.limits.admit(&parsed).ok().map(|()| parsed)?
            }
            _ => return None,
        };
        let names_a_field = inner.keys().any(|key| respelt(key, self.visible()).is_some());
        (names_a_field || is_usual).then_some(inner)
    }

    /// Decodes the next field. `None` means that the check has a fault.
    pub fn take<T>(&mut self, decoder: Decoder<T>) -> Option<T> {
        let (field, mark, was_secret) = self.enter();
        let decoded = match self.sent(self.next).take() {
            Some(value) if !may_mean_nothing(&value) => {
                (decoder.decode)(value, &field.bounds, self.check)
            }
            sent => match self.value_of(field, sent) {
                Ok(Some(value)) => (decoder.decode)(value, &field.bounds, self.check),
                Ok(None) => (decoder.absent)(self.check).or_else(|| self.missing(field)),
                Err(()) => None,
            },
        };
        self.leave(field, mark, was_secret);
        decoded
    }

    /// Takes the fields from `index` on before the others. Their notes still come last.
    pub(crate) fn take_ahead<T>(&mut self, index: usize, take: impl FnOnce(&mut Self) -> T) -> T {
        let (next, mark) = (std::mem::replace(&mut self.next, index), self.check.mark());
        let taken = take(self);
        self.next = next;
        self.check.last_notes = mark..self.check.mark();
        taken
    }

    #[inline]
    fn enter(&mut self) -> (&'c Field, usize, bool) {
        let (field, was_secret) = (&self.fields[self.next], self.check.in_secret);
        self.check.in_secret |= field.secret;
        self.check.depth += usize::from(self.is_named);
        (field, self.check.mark(), was_secret)
    }

    #[inline]
    fn leave(&mut self, field: &Field, mark: usize, was_secret: bool) {
        self.next += 1;
        self.check.in_secret = was_secret;
        self.check.depth -= usize::from(self.is_named);
        if self.is_named {
            self.check.place(mark, Step::Name(field.name));
        }
    }

    /// What was sent, else the default. `null` and empty text mean "left out" where that is allowed.
    fn value_of(&mut self, field: &Field, sent: Option<Value>) -> Result<Option<Value>, ()> {
        match sent {
            Some(Value::Null) if !field.is_required() && self.check.strict => {
                let expected = crate::wording::expected_type(&field.shape, &field.bounds);
                return self.check.mismatch(expected, &Value::Null).ok_or(());
            }
            Some(Value::Null) if !field.is_required() => {}
            Some(Value::String(text)) if self.check.may_repair() && is_nothing(&text, field) => {
                self.check.repair(Repair::LeftOut);
            }
            Some(value) => return Ok(Some(value)),
            None => {}
        }
        let default = field.default.map(super::Literal::to_json).filter(|it| !it.is_null());
        Ok(default.inspect(|value| self.check.defaulted(value)))
    }

    fn missing<T>(&mut self, field: &Field) -> Option<T> {
        self.check.fault(|_| Problem::Missing(Box::new((field.shape, field.bounds))))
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

/// The name that `given` is most likely a slip for.
pub(crate) fn nearest<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if given.len() > 128 {
        return None;
    }
    let given = given.to_lowercase();
    let distances = names.map(|name| {
        let lower = name.to_lowercase();
        let is_part =
            given.len().min(lower.len()) >= 3 && (lower.contains(&given) || given.contains(&lower));
        let distance = strsim::osa_distance(&given, &lower);
        (distance, is_part, name)
    });
    let near = distances
        .filter(|(distance, is_part, name)| *is_part || *distance <= name.len().div_ceil(4));
    near.min_by_key(|(distance, ..)| *distance).map(|(.., name)| name)
}

/// A dry run of one field's decoder on a value that the author wrote.
pub struct Trial<'c, 'a>(Fields<'c, 'a>);

impl Trial<'_, '_> {
    pub fn run<T>(&mut self, decoder: Decoder<T>) {
        self.0.take(decoder);
    }

    pub(crate) fn of(field: &Field, value: Value) -> Findings {
        let rules = Rules::default();
        let mut check = Check::new(&rules);
        check.strict = true;
        if let Some(trial) = field.trial.filter(|_| !(value.is_null() && field.shape.is_optional()))
        {
            let mut fields = Fields::of_newtype(value, std::slice::from_ref(field), &mut check);
            fields.is_named = true;
            trial(&mut Trial(fields));
        }
        check.finish()
    }
}
