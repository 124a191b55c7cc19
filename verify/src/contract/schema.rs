//! Reads any JSON Schema, or what a server sent in place of one, into a [`Node`].
//!
//! What is not understood stays as a fact, so that a change to it is still seen.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::literal::{literal, sorted};
use super::node::{Node, Step};

/// How many times its own size a schema may grow by writing out its references.
const MAX_GROWTH: usize = 32;

/// How deep a reference may lie and still be written out.
const MAX_DEPTH: usize = 64;

const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

/// References are written out where they are used. If that would be too much, none is.
pub(super) fn read(schema: &Value) -> Node {
    let mut reader = Reader::new(schema, schema.to_string().len() * MAX_GROWTH);
    let mut node = reader.node(schema);
    if reader.is_spent {
        reader = Reader::new(schema, 0);
        node = reader.node(schema);
    }
    reader.room = 0;
    for keyword in DEFINITIONS {
        for (name, definition) in schema[keyword].as_object().into_iter().flat_map(sorted) {
            if !reader.written.contains(format!("#/{keyword}/{name}").as_str()) {
                node.child(Step::Definition(name.clone())).intersect(reader.node(definition));
            }
        }
    }
    node
}

struct Reader<'a> {
    root: &'a Value,
    /// The bytes that may still be written out.
    room: usize,
    /// Whether a reference was left as it is for lack of room.
    is_spent: bool,
    /// The references that are being written out, to see one recur.
    open: Vec<&'a str>,
    written: BTreeSet<&'a str>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(root: &'a Value, room: usize) -> Self {
        Self { root, room, is_spent: false, open: vec!["#"], written: BTreeSet::new(), depth: 0 }
    }

    fn node(&mut self, schema: &'a Value) -> Node {
        let mut node = Node::default();
        let Value::Object(keywords) = schema else {
            node.set("schema", schema.clone());
            return node;
        };
        self.depth += 1;
        let mut parts = Vec::new();
        for (keyword, value) in sorted(keywords) {
            match (keyword.as_str(), value) {
                ("$ref", Value::String(reference)) => parts.push(self.reference(reference)),
                ("allOf", Value::Array(schemas)) => parts.extend(self.nodes(schemas)),
                ("anyOf" | "oneOf", Value::Array(schemas)) => {
                    parts.push(choice(keyword, self.nodes(schemas)));
                }
                (_, Value::Object(_)) if self.depth == 1 && DEFINITIONS.contains(&&**keyword) => {}
                _ => self.keyword(&mut node, keyword, value, keywords),
            }
        }
        self.depth -= 1;
        node.sort_default_of_set();
        parts.into_iter().for_each(|part| node.intersect(part));
        node
    }

    fn nodes(&mut self, schemas: &'a [Value]) -> Vec<Node> {
        schemas.iter().map(|schema| self.node(schema)).collect()
    }

    fn keyword(
        &mut self,
        node: &mut Node,
        keyword: &str,
        value: &'a Value,
        all: &Map<String, Value>,
    ) {
        let mut add = |step, schema| _ = node.children.insert(step, self.node(schema));
        match (keyword, value) {
            ("items", Value::Object(_)) => add(Step::Items, value),
            ("propertyNames", Value::Object(_)) => add(Step::Keys, value),
            ("additionalProperties", Value::Object(_)) => add(Step::Values, value),
            ("properties", Value::Object(schemas)) => {
                for (name, schema) in sorted(schemas) {
                    add(Step::Property(name.clone()), schema);
                }
            }
            ("patternProperties", Value::Object(schemas)) => {
                for (pattern, schema) in sorted(schemas) {
                    add(Step::Part(format!("keys {pattern}")), schema);
                }
            }
            ("prefixItems" | "items", Value::Array(schemas)) if !schemas.is_empty() => {
                for (index, schema) in schemas.iter().enumerate() {
                    add(Step::Part(format!("{keyword} {index}")), schema);
                }
            }
            ("const", _) if !all.contains_key("enum") => node.set("enum", vec![value.clone()]),
            ("type" | "required", Value::Array(names)) if names.iter().all(Value::is_string) => {
                let names = names.iter().filter_map(Value::as_str).map(str::to_owned).collect();
                if keyword == "type" {
                    node.set_types(names);
                } else {
                    node.set(keyword, Value::from_iter(names));
                }
            }
            _ => node.set(keyword, value.clone()),
        }
    }

    fn reference(&mut self, reference: &'a str) -> Node {
        let mut node = Node::default();
        if let Some(levels) = self.open.iter().rev().position(|open| *open == reference) {
            node.set("recurs", levels + 1);
        } else if let Some(target) = self.target(reference) {
            self.open.push(reference);
            node = self.node(target);
            self.open.pop();
            self.written.insert(reference);
        } else {
            node.set("$ref", reference);
            return node;
        }
        node.set("definition", reference.rsplit('/').next());
        node
    }

    /// What `reference` points to, if that is in this schema and there is room for it.
    fn target(&mut self, reference: &str) -> Option<&'a Value> {
        if self.room == 0 {
            return None;
        }
        let target = self.root.pointer(reference.strip_prefix('#')?)?;
        self.room = self.room.saturating_sub(target.to_string().len());
        if self.room == 0 || self.depth > MAX_DEPTH {
            self.room = 0;
            self.is_spent = true;
            return None;
        }
        Some(target)
    }
}

/// The node for `anyOf` or `oneOf`. It has variants only if a `type` and an `enum` cannot say it.
fn choice(keyword: &str, variants: Vec<Node>) -> Node {
    let mut variants = join_constants(variants);
    let is_bare = |node: &Node| {
        node.facts.len() == 1
            && !node.names("type").is_empty()
            && node.children.iter().all(|child| child == (&Step::Items, &Node::default()))
    };
    let is_null = |node: &Node| is_bare(node) && node.facts["type"] == "null";
    if let [_, _] = variants[..]
        && variants.iter().all(|variant| !variant.names("type").is_empty())
        && let Some(null) = variants.iter().position(is_null)
    {
        return with_types_of_all(variants.remove(1 - null), &variants);
    }
    if variants.len() == 1 {
        return variants.remove(0);
    }
    if !variants.is_empty() && variants.iter().all(is_bare) {
        return with_types_of_all(Node::default(), &variants);
    }
    let mut node = Node::with_variants(variants);
    if keyword == "oneOf" {
        node.set("oneOf", true);
    }
    node
}

fn with_types_of_all(mut node: Node, others: &[Node]) -> Node {
    let types = others.iter().chain([&node]).flat_map(|node| node.names("type"));
    node.set_types(types.map(str::to_owned).collect());
    node
}

/// Makes one `enum` of the constants of one type. schemars lists them apart once they have docs.
fn join_constants(variants: Vec<Node>) -> Vec<Node> {
    let mut joined: Vec<Node> = Vec::new();
    let mut position = None;
    let mut values = Vec::new();
    let mut docs = Vec::new();
    for mut variant in variants {
        let is_plain = variant.children.is_empty()
            && variant.facts.iter().all(|(key, value)| match key.as_str() {
                "description" => value.is_string(),
                "type" => {
                    position.is_none_or(|first: usize| joined[first].get("type") == Some(value))
                }
                other => other == "enum",
            });
        let Some(choices) = variant.choices().filter(|_| is_plain) else {
            joined.push(variant);
            continue;
        };
        values.extend_from_slice(choices);
        let names: Vec<_> = choices.iter().map(literal).collect();
        if let Some(Value::String(doc)) = variant.facts.remove("description") {
            docs.push(format!("{}: {doc}", names.join(", ")));
        }
        if position.is_none() {
            position = Some(joined.len());
            joined.push(variant);
        }
    }
    if let Some(first) = position {
        joined[first].set("enum", values);
        if !docs.is_empty() {
            joined[first].set("description", docs.join("\n"));
        }
    }
    joined
}
