//! The check that a twin on plain rmcp says what the author of its original said.
//!
//! Both listings are reduced to facts, such as `search.path: maxLength` = `1024`, which must be
//! equal. A listed description mixes the author's words with the library's, so the original's words
//! come from its declarations, and are a fact only if the listing holds them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use failure_first::__private::{Bounds, Contract, Field, Number, describe_tools};
use failure_first::Server;
use serde_json::Value;

use super::listing::{Listing, name_of};

const KEYWORDS: [&str; 12] = [
    "default",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
    "uniqueItems",
];

/// Fails with a line for each difference. `ours` is the listing of `server`.
pub fn check(server: &Server, ours: &Listing, twin: &Listing) -> Result<()> {
    let described = describe_tools(server);
    let find = |tool| described.iter().find(|it| it.contract.name == name_of(tool));

    let mut expected = Facts::default();
    for tool in ours.tools() {
        match find(tool) {
            Some(described) if described.is_built_in => {}
            Some(described) => expected.add_original(tool, described.contract),
            None => expected.add_twin(tool, &[]),
        }
    }
    let mut found = Facts::default();
    for tool in twin.tools() {
        let declared = find(tool).map(|it| flatten(it.contract.parameters));
        found.add_twin(tool, &declared.unwrap_or_default());
    }

    let mut differences = expected.differences(&found);
    if twin.instructions.is_empty() || !ours.instructions.contains(&twin.instructions) {
        differences
            .push(format!("instructions: {:?} and {:?}", ours.instructions, twin.instructions));
    }
    ensure!(
        differences.is_empty(),
        "the original and its twin differ:\n{}",
        differences.join("\n")
    );
    Ok(())
}

#[derive(Default)]
struct Facts(BTreeMap<String, Value>);

impl Facts {
    fn add_original(&mut self, tool: &Value, contract: &Contract) {
        let declared = flatten(contract.parameters);
        self.add_schema(tool, &declared);

        let parts = [
            ("", Some(contract.description.unwrap_or(contract.doc))),
            ("Returns:", contract.returns),
            ("Next:", contract.next),
        ];
        let mut text = String::new();
        for (label, part) in parts {
            if let Some(part) = part.filter(|part| mentions(tool, part)) {
                text += &format!("{label} {part} ");
            }
        }
        self.add(name_of(tool), "words", words(&text));

        for (place, field, schema) in listed_fields(tool, &declared) {
            if mentions(schema, field.doc) {
                self.add(&place, "words", words(field.doc));
            }
            if let Some(example) = field.example.map(|example| example.to_json()) {
                let is_keyword = schema["examples"][0] == example;
                let text = example.as_str().map_or_else(|| example.to_string(), String::from);
                if is_keyword || mentions(schema, &text) {
                    self.add(&place, "examples", vec![example]);
                }
            }
            if schema["type"] == "string" {
                self.add_length_in_words(&place, &field.bounds, schema);
            } else if let Some(each) = field.bounds.each
                && schema["items"]["type"] == "string"
            {
                self.add_length_in_words(&format!("{place}[]"), each, schema);
            }
        }
    }

    fn add_twin(&mut self, tool: &Value, declared: &[&Field]) {
        self.add_schema(tool, declared);
        self.add(name_of(tool), "words", words(description(tool)));
        for (place, _, schema) in listed_fields(tool, declared) {
            self.add(&place, "words", words(description(schema)));
            self.add(&place, "examples", schema["examples"].clone());
        }
    }

    /// The title, and each parameter with its type and keywords.
    fn add_schema(&mut self, tool: &Value, declared: &[&Field]) {
        let root = &tool["inputSchema"];
        self.add(name_of(tool), "title", tool["title"].clone());
        for (name, schema) in root["properties"].as_object().into_iter().flatten() {
            let place = format!("{}.{name}", name_of(tool));
            let mut required = root["required"].as_array().into_iter().flatten();
            self.add(&place, "required", required.any(|required| required == name));

            // The bounds of a position in the pages are the library's, and not the author's.
            let is_declared = declared.iter().any(|field| field.name == name);
            if !is_declared && matches!(name.as_str(), "cursor" | "offset") {
                self.add_type(&place, schema);
            } else {
                self.add_keywords(&place, schema, root);
            }
        }
    }

    /// Looks through `$ref` and `anyOf`, with which schemars writes an optional enum.
    fn add_keywords(&mut self, place: &str, schema: &Value, root: &Value) {
        self.add_type(place, schema);
        for keyword in KEYWORDS {
            self.add(place, keyword, schema[keyword].clone());
        }
        if let Some(items) = schema.get("items") {
            self.add_keywords(&format!("{place}[]"), items, root);
        }
        let pointer = schema["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
        let referred = pointer.and_then(|pointer| root.pointer(pointer));
        for inner in schema["anyOf"].as_array().into_iter().flatten().chain(referred) {
            self.add_keywords(place, inner, root);
        }
    }

    /// Without `null`, which schemars adds to every optional parameter.
    fn add_type(&mut self, place: &str, schema: &Value) {
        let types = match &schema["type"] {
            Value::Array(types) => types.as_slice(),
            single => std::slice::from_ref(single),
        };
        let types: Vec<_> =
            types.iter().filter_map(Value::as_str).filter(|&it| it != "null").collect();
        if !types.is_empty() {
            self.add(place, "type", types);
        }
    }

    /// failure-first states a long length in the parameter's description, and not as a keyword.
    fn add_length_in_words(&mut self, place: &str, bounds: &Bounds, parameter: &Value) {
        let text = description(parameter).replace(',', "");
        let mut numbers = text.split(|character: char| !character.is_ascii_digit());
        if let Some(Number::Int(max)) = bounds.max
            && let Ok(max) = u64::try_from(max)
            && numbers.any(|number| number.parse() == Ok(max))
        {
            self.0.entry(format!("{place}: maxLength")).or_insert(max.into());
        }
    }

    /// `null` is no fact.
    fn add(&mut self, place: &str, what: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            self.0.insert(format!("{place}: {what}"), value);
        }
    }

    fn differences(&self, twin: &Self) -> Vec<String> {
        let show = |facts: &Self, key| facts.0.get(key).map_or("nothing".into(), Value::to_string);
        let keys: BTreeSet<_> = self.0.keys().chain(twin.0.keys()).collect();
        let differing = keys.into_iter().filter(|&key| self.0.get(key) != twin.0.get(key));
        differing.map(|key| format!("{key}: {} and {}", show(self, key), show(twin, key))).collect()
    }
}

/// The author's parameters, with the fields of a struct in the place of the struct.
fn flatten(fields: &'static [Field]) -> Vec<&'static Field> {
    let mut all = Vec::new();
    for field in fields {
        match field.flattened {
            Some(variants) => all.extend(variants.iter().flat_map(|it| flatten(it.fields))),
            None => all.push(field),
        }
    }
    all
}

/// Each of the author's parameters that `tool` lists: its place, its declaration and its schema.
fn listed_fields<'a>(
    tool: &'a Value,
    declared: &[&'a Field],
) -> Vec<(String, &'a Field, &'a Value)> {
    let listed = |&field: &&'a Field| {
        let schema = tool["inputSchema"]["properties"].get(field.name)?;
        Some((format!("{}.{}", name_of(tool), field.name), field, schema))
    };
    declared.iter().filter_map(listed).collect()
}

fn description(described: &Value) -> &str {
    described["description"].as_str().unwrap_or_default()
}

fn mentions(described: &Value, text: &str) -> bool {
    words(description(described)).contains(&words(text))
}

/// The text without its line breaks and full stops, which the library may change.
fn words(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().map(|word| word.trim_end_matches('.')).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::servers::examples;
    use crate::servers::twins::tracker::Tracker;

    /// What the check says of the tracker, once `change` has had its listing and that of its twin.
    fn after(change: impl FnOnce(&mut Listing, &mut Listing)) -> Result<()> {
        let server = examples::tracker().unwrap();
        let listing = |tools: Vec<_>| Listing {
            instructions: tracker::INSTRUCTIONS.into(),
            result: json!({"tools": tools}),
        };
        let mut ours = listing(describe_tools(&server).into_iter().map(|it| it.listing).collect());
        let mut twin = listing(Tracker::tool_router().list_all());
        change(&mut ours, &mut twin);
        check(&server, &ours, &twin)
    }

    /// Replaces what is at `pointer` in the tool `search_issues`.
    fn set(listing: &mut Listing, pointer: &str, value: &Value) {
        let tools = listing.result["tools"].as_array_mut().unwrap();
        let tool = tools.iter_mut().find(|tool| name_of(tool) == "search_issues").unwrap();
        *tool.pointer_mut(pointer).unwrap() = value.clone();
    }

    #[test]
    fn a_change_on_either_side_is_named() {
        after(|_, _| {}).unwrap();
        for (pointer, value, named) in [
            ("/name", json!("find_issues"), "find_issues: words"),
            ("/title", json!("Search"), "search_issues: title"),
            ("/description", json!("Searches."), "search_issues: words"),
            ("/inputSchema/required", json!(["owner"]), ".repo: required"),
            ("/inputSchema/properties/cursor/type", json!("integer"), ".cursor: type"),
            ("/inputSchema/properties/label/description", json!("Only"), ".label: words"),
            ("/inputSchema/properties/limit/default", json!(21), ".limit: default"),
            ("/inputSchema/properties/owner", json!({}), ".owner: examples"),
            ("/inputSchema/properties/query/maxLength", json!(201), ".query: maxLength"),
            ("/inputSchema/properties/state", json!({}), ".state: enum"),
        ] {
            let in_ours = after(|ours, _| set(ours, pointer, &value));
            let in_twin = after(|_, twin| set(twin, pointer, &value));
            for outcome in [in_ours, in_twin] {
                let error = outcome.expect_err(pointer).to_string();
                assert!(error.contains(named), "{pointer}: {error}");
            }
        }
    }

    #[test]
    fn only_the_original_may_say_more_than_the_author() {
        let pointer = "/inputSchema/properties/label/description";
        let longer = json!("Only issues with this label. More.");
        after(|ours, _| set(ours, pointer, &longer)).unwrap();
        after(|ours, _| ours.instructions += " More.").unwrap();
        assert!(after(|_, twin| set(twin, pointer, &longer)).is_err());
        assert!(after(|_, twin| twin.instructions += " More.").is_err());
    }
}
