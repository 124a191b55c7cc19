//! The fields of an object, taken one by one: what was sent for each, or else its default.

use serde_json::{Map, Value};

use super::check::Step;
use super::left_out::{is_nothing, may_mean_nothing, zero_problem};
use super::note::{Problem, Repair};
use super::{Check, Decoder, Injected};
use crate::contract::wording::expected_type;
use crate::contract::{Field, Literal, Presence};

/// An object that is being decoded.
pub struct Fields<'c, 'a> {
    pub(super) check: &'c mut Check<'a>,
    pub(super) fields: &'c [Field],
    /// Where the values of `fields` start in [`Check::sent`].
    start: usize,
    /// The index of the field that [`Self::take`] decodes.
    next: usize,
    /// Whether this is the one field of a newtype, which has no name.
    is_newtype: bool,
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
    /// Whether the field adds a step to a path.
    is_named: bool,
}

impl<'c, 'a> Fields<'c, 'a> {
    pub(super) fn of_object(
        object: Map<String, Value>,
        fields: &'c [Field],
        check: &'c mut Check<'a>,
    ) -> Self {
        let start = check.sent.len();
        check.sent.extend(fields.iter().map(|_| None));
        let mut this = Self { check, fields, start, next: 0, is_newtype: false };
        if !object.is_empty() {
            this.fill(object, true);
        }
        this
    }

    pub(super) fn of_newtype(value: Value, field: &'c [Field], check: &'c mut Check<'a>) -> Self {
        let start = check.sent.len();
        check.sent.push(Some(value));
        Self { check, fields: field, start, next: 0, is_newtype: true }
    }

    #[inline]
    pub(super) fn sent(&mut self, index: usize) -> &mut Option<Value> {
        &mut self.check.sent[self.start + index]
    }

    pub(super) fn is_nothing_sent(&self) -> bool {
        self.check.sent[self.start..].iter().all(Option::is_none)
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
        let decoded = match (given, decoder.default) {
            (Given::Value(value), _) => (decoder.decode)(value, &field.bounds, self.check),
            (Given::Nothing, Some(default)) => {
                let (value, json) = default();
                self.note_serde_default(field, &json);
                Some(value)
            }
            (Given::Nothing, None) => (decoder.absent)(injected).or_else(|| self.missing(field)),
            (Given::Fault, _) => None,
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
        let entered = Entered {
            mark: self.check.mark(),
            was_in_secret: self.check.in_secret,
            is_named: !self.is_newtype && field.flattened.is_none(),
        };
        self.check.in_secret |= field.secret;
        self.check.depth += usize::from(entered.is_named);
        entered
    }

    #[inline]
    fn leave(&mut self, field: &Field, entered: Entered) {
        self.next += 1;
        self.check.in_secret = entered.was_in_secret;
        self.check.depth -= usize::from(entered.is_named);
        if entered.is_named && self.check.mark() > entered.mark {
            self.check.note_optional(entered.mark, field);
            self.check.place(entered.mark, Step::Name(field.name));
        }
    }

    /// What was sent, else the default. Some values mean "left out", where that is allowed.
    fn given(&mut self, field: &Field, sent: Option<Value>) -> Given {
        if field.flattened.is_some() {
            return match sent {
                Some(members) => Given::Value(members),
                None if field.shape.is_optional() && field.needs_a_member() => Given::Nothing,
                None => Given::Value(Map::new().into()),
            };
        }
        let mode = self.check.mode;
        match sent {
            None => {}
            // Where `null` is a value, nothing can be taken for "left out" without a guess.
            Some(value) if field.is_required() || field.shape.presence() == Presence::Nullable => {
                return Given::Value(value);
            }
            Some(Value::Null) if mode.is_strict => {
                self.check.mismatch::<()>(expected_type(&field.shape, &field.bounds), &Value::Null);
                return Given::Fault;
            }
            Some(Value::Null) => {}
            Some(value) if !self.check.may_repair() => return Given::Value(value),
            Some(Value::String(text)) if is_nothing(&text, &field.shape, &field.bounds) => {
                self.check.repair(Repair::LeftOut);
            }
            // Dropping a filter would widen a write.
            Some(value) if mode.is_read_only && field.excludes_zero(&value) => {
                self.check.zero_left_out(zero_problem(field));
            }
            Some(value) => return Given::Value(value),
        }
        self.declared_default(field)
    }

    /// The default of `#[bounds(..)]`, which is decoded as if it had been sent.
    fn declared_default(&mut self, field: &Field) -> Given {
        let declared = field.default.filter(|default| !matches!(default, Literal::Serde(_)));
        match declared.map(Literal::to_json) {
            None | Some(Value::Null) => Given::Nothing,
            Some(default) => {
                self.check.defaulted(&default);
                Given::Value(default)
            }
        }
    }

    fn note_serde_default(&mut self, field: &Field, json: &Value) {
        if field.shows_serde_default(json) {
            self.check.defaulted(json);
            self.check.keep_json(json.clone());
        }
    }

    fn missing<T>(&mut self, field: &Field) -> Option<T> {
        if field.shape.is_injected() {
            return self.check.fault(|_| Problem::NotSupplied);
        }
        self.check.fault(|_| Problem::Missing(Box::new(*field)))
    }
}

impl Drop for Fields<'_, '_> {
    fn drop(&mut self) {
        self.check.sent.truncate(self.start);
    }
}
