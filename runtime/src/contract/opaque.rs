//! What the schema of a type that only serde can decode tells about its values.

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Bounds, SchemaOf};

pub(crate) enum OpaqueKind {
    /// Text in a format such as `date-time`.
    Format(&'static Format),
    /// One of a few names, as an enum without data is.
    Choices(Choices),
    Other,
}

#[derive(Default)]
pub(crate) struct Choices {
    pub names: Vec<String>,
    /// The name and the doc comment of each that has one.
    pub docs: Vec<(String, String)>,
}

/// A `format` of JSON Schema, or one that schemars adds.
pub struct Format {
    name: &'static str,
    pub words: &'static str,
    pub example: &'static str,
    /// The length of its shortest text.
    shortest: usize,
    /// The length of its longest usual text, if it has one.
    longest: Option<usize>,
}

const fn format(
    name: &'static str,
    words: &'static str,
    example: &'static str,
    shortest: usize,
    longest: Option<usize>,
) -> Format {
    Format { name, words, example, shortest, longest }
}

const FORMATS: &[Format] = &[
    format("date", "a date", "2027-03-04", 10, Some(10)),
    format("date-time", "a date and time with its zone", "2027-03-04T09:30:00Z", 20, Some(29)),
    format("partial-date-time", "a date and time", "2027-03-04T09:30:00", 19, Some(23)),
    format("zoned-date-time", "a date and time", "2027-03-04T09:30:00[Europe/Paris]", 24, Some(60)),
    format("time", "a time with its zone", "09:30:00Z", 9, Some(18)),
    format("partial-time", "a time", "09:30:00", 8, Some(12)),
    format("duration", "an ISO 8601 duration", "PT1H30M", 3, Some(30)),
    format("uuid", "a UUID", "1b4e28ba-2fa1-41d2-883f-0016d3cca427", 36, Some(36)),
    format("ip", "an IP address", "192.0.2.1", 2, Some(39)),
    format("ipv4", "an IPv4 address", "192.0.2.1", 7, Some(15)),
    format("ipv6", "an IPv6 address", "2001:db8::1", 2, Some(39)),
    format("hostname", "a host name", "example.com", 1, None),
    format("email", "an email address", "name@example.com", 3, None),
    format("uri", "a URL", "https://example.com/page", 2, None),
];

const QUOTES: usize = 2;

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name == name)
    }

    /// Whether bounds on the length of text allow every usual value, and so need not be told.
    pub(crate) fn is_within(&self, bounds: &Bounds) -> bool {
        bounds.contains_count(self.shortest)
            && self.longest.is_some_and(|longest| bounds.contains_count(longest))
    }
}

impl OpaqueKind {
    /// It generates the schema, so it is for listings and faults, and not for every call.
    pub(crate) fn of(schema_of: SchemaOf) -> Self {
        let settings = SchemaSettings::draft2020_12().with(|set| set.inline_subschemas = true);
        let schema = schema_of(&mut settings.into_generator());
        let mut forms = Vec::new();
        collect_forms(schema.as_value(), &mut forms);
        if let [only] = forms[..]
            && let Some(format) = only["format"].as_str().and_then(Format::named)
        {
            return Self::Format(format);
        }
        let mut choices = Choices::default();
        for form in forms {
            let Some(names) = names(form) else { return Self::Other };
            if let Some((name, doc)) = form["const"].as_str().zip(form["description"].as_str()) {
                choices.docs.push((name.to_owned(), doc.to_owned()));
            }
            choices.names.extend(names);
        }
        if choices.names.is_empty() { Self::Other } else { Self::Choices(choices) }
    }

    /// The fewest bytes that a valid value takes as JSON.
    pub(crate) fn least_bytes(&self) -> usize {
        match self {
            Self::Format(format) => format.shortest + QUOTES,
            Self::Choices(Choices { names, .. }) => {
                names.iter().map(String::len).min().unwrap_or(0) + QUOTES
            }
            Self::Other => 0,
        }
    }

    /// Whether `max_bytes` could refuse a usual value. If not, a model need not hear of it.
    pub(crate) fn is_limited_by(&self, bounds: &Bounds) -> bool {
        let longest = match self {
            Self::Format(format) => format.longest,
            Self::Choices(Choices { names, .. }) => names.iter().map(String::len).max(),
            Self::Other => None,
        };
        longest.is_none_or(|longest| longest + QUOTES > bounds.max_count())
    }
}

/// The alternatives of a schema, apart from `null`.
fn collect_forms<'a>(schema: &'a Value, forms: &mut Vec<&'a Value>) {
    if let Some(alternatives) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        alternatives.iter().for_each(|alternative| collect_forms(alternative, forms));
    } else if schema["type"] != "null" {
        forms.push(schema);
    }
}

/// The strings that a schema allows, if it allows nothing else but `null`.
fn names(schema: &Value) -> Option<Vec<String>> {
    let values = match schema.get("const") {
        Some(only) => std::slice::from_ref(only),
        None => schema["enum"].as_array()?,
    };
    let values = values.iter().filter(|value| !value.is_null());
    values.map(|value| value.as_str().map(str::to_owned)).collect()
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use schemars::JsonSchema;

    use super::*;

    fn kind<T: JsonSchema>() -> OpaqueKind {
        OpaqueKind::of(|generator| generator.subschema_for::<T>())
    }

    #[test]
    fn a_format_and_an_enum_are_seen_through_an_option() {
        #[derive(JsonSchema)]
        #[expect(dead_code)]
        enum Level {
            /// A doc comment gives a variant a schema of its own.
            Low,
            High,
        }
        assert!(matches!(
            kind::<Option<Ipv4Addr>>(),
            OpaqueKind::Format(Format { name: "ipv4", .. })
        ));
        assert!(
            matches!(kind::<Option<Level>>(), OpaqueKind::Choices(Choices { names, .. }) if names == ["High", "Low"])
        );
        assert!(matches!(kind::<Vec<Level>>(), OpaqueKind::Other));
        assert!(matches!(kind::<Value>(), OpaqueKind::Other));
    }

    #[test]
    fn each_example_is_a_usual_value_of_its_format() {
        for Format { name, example, shortest, longest, .. } in FORMATS {
            assert!((*shortest..=longest.unwrap_or(usize::MAX)).contains(&example.len()), "{name}");
            let schema = serde_json::json!({"format": name});
            let judge = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
            assert!(judge.is_valid(&(*example).into()), "{name}");
        }
    }
}
