//! The checks of a tool's parameters that need to run code, and so wait until a server starts.

use serde_json::{Map, Value};

use super::check::Mode;
use super::{Check, Decoder, Fields, Rules};
use crate::contract::{Bounds, Field, Literal, OpaqueKind, Shape};

/// What is wrong with the parameters of `tool`, at any depth.
pub(crate) fn parameter_problems(tool: &str, parameters: &[Field]) -> Vec<String> {
    let mut problems = Vec::new();
    Field::walk(parameters, &mut |field| {
        let example = field.example.map(|example| example.to_json());
        for (key, given) in [("default", default_to_try(field)), ("example", example)] {
            let Some((given, trial)) = given.zip(field.trial) else { continue };
            problems.extend(trial(field, given).into_iter().map(|fault| {
                format!(
                    "tool `{tool}` would refuse its own {key}: {fault}. Change the {key} or the bounds; \
                     one that is no literal and no variant name must implement Serialize",
                )
            }));
        }
        if let Some(least) = unreachable_size(&field.shape, &field.bounds) {
            problems.push(format!(
                "tool `{tool}` would refuse every value of `{}`: the shortest takes {least} bytes \
                 as JSON, with its quotes. Raise its max_bytes",
                field.name,
            ));
        }
    });
    problems
}

/// A serde default that the model is not shown is never decoded, and need not be within bounds.
fn default_to_try(field: &Field) -> Option<Value> {
    match field.default? {
        Literal::Serde(_) => field.shown_default(),
        declared => Some(declared.to_json()),
    }
}

/// The size of the shortest valid value, at a level whose `max_bytes` is below it.
fn unreachable_size(shape: &Shape, bounds: &Bounds) -> Option<usize> {
    match shape.without_option() {
        Shape::Opaque { schema, .. } => {
            Some(OpaqueKind::of(*schema).least_bytes()).filter(|least| *least > bounds.max_count())
        }
        Shape::List { .. } | Shape::Map { .. } => unreachable_size(shape.item(), bounds.each())
            .or_else(|| unreachable_size(shape.key(), bounds.keys())),
        _ => None,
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
    let unflattened = [Field { flattened: None, ..*field }];
    Fields::of_object(object, &unflattened, &mut check).take(decoder);
    match check.finish() {
        Ok(_) => Vec::new(),
        Err(failure) => failure.faults().map(|fault| fault.message.clone()).collect(),
    }
}
