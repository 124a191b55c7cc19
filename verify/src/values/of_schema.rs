//! The [`Domain`] of a type that only serde knows, as far as its JSON Schema shows it.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::{Collection, Domain, Member, Object, Presence, Text};

/// What stands for a bound that the schema does not have. `max_bytes` is the real one.
const SOME_ITEMS: usize = 3;
const SOME_CHARACTERS: usize = 40;
const SOME_NUMBER: f64 = 1_000.0;

pub(super) fn read(schema_of: fn(&mut SchemaGenerator) -> Schema, is_secret: bool) -> Domain {
    let settings = SchemaSettings::draft2020_12().with(|set| set.inline_subschemas = true);
    let schema = schema_of(&mut settings.into_generator());
    domain(schema.as_value(), is_secret)
}

fn domain(schema: &Value, is_secret: bool) -> Domain {
    if let Some(only) = schema.get("const") {
        return Domain::exactly(only.clone());
    }
    if let Some(values @ [_, ..]) = schema["enum"].as_array().map(Vec::as_slice) {
        return Domain::Choice(values.to_vec());
    }
    let alternatives = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
    let forms = match (alternatives, &schema["type"]) {
        (Some(forms), _) => forms.iter().map(|form| domain(form, is_secret)).collect(),
        (None, Value::Array(types)) => {
            types.iter().filter_map(|name| of_type(name, schema, is_secret)).collect()
        }
        (None, name) => Vec::from_iter(of_type(name, schema, is_secret)),
    };
    Domain::one_of(forms).unwrap_or_else(|| {
        let text = of_type(&"string".into(), &Value::Null, is_secret);
        let others = Domain::Choice(vec![json!({}), json!(0), json!(false), json!([])]);
        Domain::OneOf(text.into_iter().chain([others]).collect())
    })
}

fn of_type(name: &Value, schema: &Value, is_secret: bool) -> Option<Domain> {
    let count = |keyword: &str| schema[keyword].as_u64().map(|count| count as usize);
    let counts = |min: &str, max: &str, some: usize| {
        let min = count(min).unwrap_or(0);
        min..=count(max).unwrap_or(min + some).max(min)
    };
    let collection = |item: &Value, min: &str, max: &str| {
        let (min, max) = counts(min, max, SOME_ITEMS).into_inner();
        let item = Box::new(domain(item, is_secret));
        Collection { item, min, max, is_unique: schema["uniqueItems"] == true }
    };
    let max = schema["maximum"].as_f64();
    let min = schema["minimum"].as_f64().unwrap_or(max.unwrap_or(0.0).min(0.0) - SOME_NUMBER);
    let max = max.unwrap_or(min.max(0.0) + SOME_NUMBER).max(min);
    Some(match name.as_str()? {
        "null" => Domain::exactly(Value::Null),
        "boolean" => Domain::Choice(vec![false.into(), true.into()]),
        "integer" => Domain::Integer { min: min as i128, max: max as i128 },
        "number" => Domain::Float { min, max },
        "string" => {
            let lengths = counts("minLength", "maxLength", SOME_CHARACTERS);
            let format = schema["format"].as_str();
            Domain::Text(Text::new(lengths, schema["pattern"].as_str(), format, is_secret))
        }
        "array" => match schema["prefixItems"].as_array() {
            Some(items) => Domain::exactly(Vec::from_iter(
                items.iter().map(|it| domain(it, is_secret).smallest()),
            )),
            None => Domain::List(collection(&schema["items"], "minItems", "maxItems")),
        },
        "object"
            if schema["additionalProperties"].is_object() && schema["properties"].is_null() =>
        {
            Domain::Map {
                keys: Box::new(Domain::Text(Text::new(1..=SOME_CHARACTERS, None, None, false))),
                values: collection(
                    &schema["additionalProperties"],
                    "minProperties",
                    "maxProperties",
                ),
            }
        }
        "object" => Domain::Object(object(schema, is_secret)),
        _ => return None,
    })
}

fn object(schema: &Value, is_secret: bool) -> Object {
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let members = schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
        let is_required = required.iter().any(|required| required == name);
        let presence = if is_required { Presence::Required } else { Presence::Optional };
        Member::new(name, domain(schema, is_secret), presence)
    });
    Object { members: members.collect(), ..Object::default() }
}
