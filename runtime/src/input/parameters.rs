//! All the parameters of one tool, and the check of a call's arguments against them.

use std::any::Any;

use serde_json::{Map, Value};

use super::check::{Findings, Mode};
use super::note::Problem;
use super::room::Room;
use super::weight::Weight;
use super::{Check, Decoder, Fields, Injected, Rules, paging, size};
use crate::contract::{Contract, Failure, Field, Paging, Window};

/// What clients add to a tool without parameters, for providers that refuse an empty schema.
const DUMMY_KEYS: [&str; 6] = ["_", "_dummy", "_noop", "_placeholder", "dummy", "random_string"];

pub(crate) struct Parameters {
    contract: &'static Contract,
    /// The declared parameters, then those of paging.
    pub fields: Vec<Field>,
    /// The most that valid arguments can take, if the bounds tell.
    extent: Option<Weight>,
    pub has_secrets: bool,
}

/// The arguments of a call, from which a tool's generated adapter takes each parameter in turn.
pub struct Arguments<'a, 'r> {
    fields: Fields<'a, 'r>,
    injected: Injected<'a>,
}

/// Arguments without a fault.
pub(crate) struct Accepted<T> {
    /// What the adapter made of them.
    pub decoded: T,
    pub window: Window,
    pub findings: Findings,
}

impl Parameters {
    pub(crate) fn new(contract: &'static Contract) -> Self {
        let mut fields = contract.parameters.to_vec();
        fields.extend(paging::parameters(contract));
        let mut has_secrets = false;
        Field::walk(&fields, &mut |field| has_secrets |= field.secret);
        Self { contract, extent: size::extent(&fields), fields, has_secrets }
    }

    /// Checks `arguments` while `adapter` decodes them. The failure names every fault.
    /// They are the request's member as it was sent, and `null` if there was none.
    ///
    /// `context` is given to a parameter of its type. With `keeps_values`, the findings list every
    /// value, which costs an allocation for each.
    pub(crate) fn check<T>(
        &self,
        arguments: Value,
        rules: &Rules,
        context: &dyn Any,
        keeps_values: bool,
        adapter: impl FnOnce(&mut Arguments<'_, '_>) -> Option<T>,
    ) -> Result<Accepted<T>, Failure> {
        let has_cursor = self.contract.paging() == Paging::Cursor;
        let mode = Mode {
            is_strict: self.contract.strict,
            is_read_only: self.contract.is_read_only(),
            keeps_values: keeps_values || has_cursor,
            has_secrets: self.has_secrets,
        };
        let mut check = Check::new(rules, mode);
        let decoded = self
            .members(arguments, &mut check)
            .and_then(|members| self.decode(members, context, &mut check, adapter));
        let findings = check.finish()?;
        let Some((decoded, mut window)) = decoded else {
            return Err(Failure::internal("the arguments were not decoded"));
        };
        if has_cursor {
            paging::tie_cursor(&mut window, self.contract.name, &findings.values)?;
        }
        Ok(Accepted { decoded, window, findings })
    }

    /// The arguments as an object, if they are one and are within the server's limits.
    fn members(&self, arguments: Value, check: &mut Check<'_>) -> Option<Map<String, Value>> {
        let limits = check.rules.size;
        let mut members = match arguments {
            Value::Object(members) => members,
            Value::Null => Map::new(),
            Value::String(text) if text.trim().is_empty() => Map::new(),
            Value::String(text) if text.len() > limits.bytes => {
                return check.fault(|_| Problem::TooLarge(limits.bytes));
            }
            other => check.object(other)?,
        };
        if !members.is_empty() && check.may_repair() && !self.contract.takes_arguments() {
            members.retain(|key, _| !DUMMY_KEYS.contains(&key.as_str()));
        }
        // Most tools' own bounds are tighter, and refuse sooner than a walk of the arguments would.
        let mut room = Room::within(limits);
        match self.extent.filter(|extent| limits.covers(*extent)) {
            Some(extent) => room.bytes = room.bytes.saturating_sub(extent.memory()),
            None => match limits.check(&members) {
                Ok(weight) => room = room.beside(weight),
                Err(problem) => return check.fault(|_| problem),
            },
        }
        check.room = room;
        Some(members)
    }

    fn decode<T>(
        &self,
        arguments: Map<String, Value>,
        context: &dyn Any,
        check: &mut Check<'_>,
        adapter: impl FnOnce(&mut Arguments<'_, '_>) -> Option<T>,
    ) -> Option<(T, Window)> {
        let contract = self.contract;
        let mut fields = Fields::of_object(arguments, &self.fields, check);
        // The paging parameters are listed last, but a declared one may be the window that they make.
        let window = fields
            .take_ahead(contract.parameters.len(), |fields| paging::take_window(contract, fields));

        // The adapter runs even after a fault in paging, so that it finds the other faults.
        let mut offered_window = window.clone().unwrap_or_default();
        if contract.paging() == Paging::Cursor {
            offered_window.cursor.get_or_insert_default();
        }
        let offered: [&dyn Any; 2] = [context, &offered_window];
        adapter(&mut Arguments { fields, injected: Injected(&offered) }).zip(window)
    }
}

impl Arguments<'_, '_> {
    /// Decodes the next parameter. `None` means that the check has a fault.
    #[inline]
    pub fn take<T>(&mut self, decoder: Decoder<T>) -> Option<T> {
        self.fields.take_or_inject(decoder, self.injected)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::contract::{Bounds, OutputKind};
    use crate::input::{ToolInput, call_text};

    const SEARCH: Contract = Contract {
        parameters: &[
            Field::new("query", "", String::SHAPE, Bounds::between(1, 5)),
            Field::new("max_age", "", <Option<u8>>::SHAPE, Bounds::between(1, 9)),
        ],
        ..Contract::example(OutputKind::List)
    };

    fn check(
        contract: &'static Contract,
        arguments: Value,
    ) -> Result<Accepted<(String, Option<u8>)>, Failure> {
        Parameters::new(contract).check(arguments, &Rules::default(), &(), true, |arguments| {
            let query = arguments.take(Decoder::NATIVE);
            let max_age = arguments.take(Decoder::NATIVE);
            query.zip(max_age)
        })
    }

    fn faults(contract: &'static Contract, arguments: Value) -> Vec<String> {
        let failure = check(contract, arguments).err().expect("a failure");
        let field = |field: &Option<String>| field.clone().unwrap_or_default();
        failure.faults().map(|fault| format!("{} {}", fault.code, field(&fault.field))).collect()
    }

    #[test]
    fn every_fault_is_named_in_the_order_of_the_parameters() {
        let faults = faults(&SEARCH, json!({"offset": -1, "limit": 0, "max_age": true}));
        let expected = [
            "PARAM_MISSING query",
            "PARAM_TYPE_MISMATCH max_age",
            "PARAM_OUT_OF_RANGE limit",
            "PARAM_OUT_OF_RANGE offset",
        ];
        assert_eq!(faults, expected);
    }

    #[test]
    fn repairs_and_defaults_are_applied_and_reported() {
        let accepted = check(&SEARCH, json!({"query": "a", "maxAge": "3", "offset": 4})).unwrap();
        assert_eq!(accepted.decoded, ("a".to_owned(), Some(3)));
        assert_eq!(accepted.window, Window::new(4, 10));
        assert_eq!(accepted.findings.defaults, [("limit".to_owned(), json!(10))]);
        assert_eq!(
            accepted.findings.repairs,
            ["The key 'maxAge' was read as 'max_age'.", "'max_age' was text, read as a number."]
        );
    }

    #[test]
    fn arguments_that_are_no_object_are_read_or_refused() {
        let accepted = check(&SEARCH, json!(r#"{"query": "a"}"#)).unwrap();
        assert_eq!(accepted.decoded.0, "a");
        assert_eq!(accepted.findings.repairs, ["The arguments were text, read as an object."]);
        for nothing in [json!(null), json!("")] {
            assert_eq!(faults(&SEARCH, nothing), ["PARAM_MISSING query"]);
        }
        for other in [json!(r#"{"query": "#), json!(["a"]), json!(1)] {
            assert_eq!(faults(&SEARCH, other), ["PARAM_TYPE_MISMATCH "]);
        }
    }

    #[test]
    fn a_strict_tool_repairs_nothing() {
        const STRICT: Contract = Contract { strict: true, ..SEARCH };
        let faults = faults(&STRICT, json!({"query": "a", "max_age": "3"}));
        assert_eq!(faults, ["PARAM_TYPE_MISMATCH max_age"]);
    }

    #[test]
    fn a_repaired_call_is_the_same_call() {
        let text =
            |arguments| call_text("search", &check(&SEARCH, arguments).unwrap().findings.values);
        let expected = "search\nquery=\"a\"\nmax_age=3\nlimit=10";
        assert_eq!(text(json!({"query": "a", "max_age": 3, "limit": 10})), expected);
        assert_eq!(text(json!({"args": {"max_age": "3", "query": "a"}})), expected);
    }
}
