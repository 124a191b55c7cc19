//! Reading JSON Schema as the common generators write it: zod, pydantic and schemars.

use serde_json::Value;

/// How far a walk follows a schema, which may refer to itself.
pub const MAX_DEPTH: usize = 6;
/// The largest integer that JavaScript holds exactly.
pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Clone, Copy)]
pub struct Schema<'a> {
    root: &'a Value,
    /// The schema as it was met. Beside a `$ref` it can hold a description, or bounds.
    outer: &'a Value,
    /// What `outer` leads to, past references and "or null".
    inner: &'a Value,
}

impl<'a> Schema<'a> {
    pub fn of_input(tool: &'a Value) -> Self {
        let root = &tool["inputSchema"];
        Self::new(root, root)
    }

    fn new(root: &'a Value, outer: &'a Value) -> Self {
        let step = |schema: &&'a Value| -> Option<&'a Value> {
            if let Some(reference) = schema["$ref"].as_str() {
                return root.pointer(reference.strip_prefix('#')?);
            }
            match branches(schema, &["anyOf", "oneOf", "allOf"])[..] {
                [only] if schema["type"].is_null() => Some(only),
                _ => None,
            }
        };
        let inner = std::iter::successors(Some(outer), step).take(MAX_DEPTH).last();
        Self { root, outer, inner: inner.unwrap_or(outer) }
    }

    /// A keyword's value, or null.
    pub fn get(self, keyword: &str) -> &'a Value {
        self.outer.get(keyword).unwrap_or(&self.inner[keyword])
    }

    pub fn has(self, keyword: &str) -> bool {
        !self.get(keyword).is_null()
    }

    /// Whether both lead to the same place, as a recursive type does.
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.inner, other.inner)
    }

    pub fn description(self) -> &'a str {
        self.get("description").as_str().unwrap_or_default().trim()
    }

    /// The types allowed, other than null.
    pub fn types(self) -> Vec<&'a str> {
        let declared = self.get("type");
        let declared = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
        let names = declared.iter().filter_map(Value::as_str);
        names.filter(|name| *name != "null").collect()
    }

    /// The only values allowed, if the schema lists them.
    pub fn choices(self) -> Vec<&'a Value> {
        let listed = self.get("enum").as_array().into_iter().flatten();
        listed.chain([self.get("const")]).filter(|value| !value.is_null()).collect()
    }

    pub fn alternatives(self) -> Vec<Self> {
        self.branches(&["anyOf", "oneOf"])
    }

    pub fn branches(self, keywords: &[&str]) -> Vec<Self> {
        let found = branches(self.inner, keywords).into_iter();
        found.map(|branch| Self::new(self.root, branch)).collect()
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        let properties = self.get("properties").as_object().into_iter().flatten();
        properties.map(move |(name, schema)| (name.as_str(), Self::new(self.root, schema)))
    }

    pub fn requires(self, name: &str) -> bool {
        self.get("required").as_array().is_some_and(|names| names.iter().any(|n| n == name))
    }

    /// The schema under `items` or `additionalProperties`.
    pub fn child(self, keyword: &str) -> Option<Self> {
        let child = self.get(keyword);
        child.is_object().then(|| Self::new(self.root, child))
    }

    /// A numeric keyword, unless it is only the edge of what JSON can hold, which zod writes for
    /// every integer.
    pub fn bound(self, keyword: &str) -> Option<f64> {
        self.get(keyword).as_f64().filter(|bound| bound.abs() < MAX_SAFE_INTEGER)
    }
}

fn branches<'a>(schema: &'a Value, keywords: &[&str]) -> Vec<&'a Value> {
    let lists = keywords.iter().filter_map(|keyword| schema[keyword].as_array());
    lists.flatten().filter(|branch| branch["type"] != "null").collect()
}

/// The path of a field, as in `range.from`.
pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
