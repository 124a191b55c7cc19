//! The schema of an object, while its members are gathered from fields and from flattened types.

use serde_json::{Value, json};

use super::Schema;

/// One form that an object can have. A flattened enum gives it several.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub properties: Schema,
    pub required: Vec<String>,
    /// The schema of every other member, for a flattened map.
    pub others: Option<Schema>,
    /// For each property that has some, the others that must come with it.
    pub dependent: Schema,
    /// The doc comment of a variant.
    pub doc: String,
}

impl Object {
    pub(super) fn with(name: &str, schema: Schema, is_required: bool) -> Self {
        Self {
            properties: Schema::from_iter([(name.to_owned(), schema.into())]),
            required: if is_required { vec![name.to_owned()] } else { Vec::new() },
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.properties.extend(other.properties.clone());
        self.required.extend_from_slice(&other.required);
        self.dependent.extend(other.dependent.clone());
        if self.others.is_none() {
            self.others.clone_from(&other.others);
        }
        if self.doc.is_empty() {
            self.doc.clone_from(&other.doc);
        }
    }

    /// Each of `forms` with each of `additions`.
    pub(super) fn product(forms: Vec<Self>, additions: &[Self]) -> Vec<Self> {
        let mut product = Vec::new();
        for mut form in forms {
            let Some((last, others)) = additions.split_last() else { continue };
            for addition in others {
                let mut copy = form.clone();
                copy.add(addition);
                product.push(copy);
            }
            form.add(last);
            product.push(form);
        }
        product
    }

    /// One object that allows all of `forms`, for the root, where providers take no `anyOf`. Which
    /// members go together is said in words, on the first of them.
    pub(super) fn union(forms: Vec<Self>) -> Self {
        if let [only] = &forms[..] {
            return Self { doc: String::new(), ..only.clone() };
        }
        let mut union = Self { required: required_by_all(forms.iter()), ..Self::default() };
        let names = forms.iter().flat_map(|form| form.properties.keys());
        for name in union.required.iter().chain(names) {
            let having = || forms.iter().filter(|form| form.properties.contains_key(name));
            let schemas = having().map(|form| &form.properties[name]);
            union.properties.insert(name.clone(), either(schemas.collect()));

            let mut needed = required_by_all(having());
            needed.retain(|other| other != name && !union.required.contains(other));
            if !needed.is_empty() {
                union.dependent.insert(name.clone(), needed.into());
            }
        }
        union.others = forms.iter().find_map(|form| form.others.clone());
        if let Some(first) = union.properties.values_mut().next() {
            let own = first["description"].as_str().unwrap_or_default();
            let sets: String = forms.iter().map(|form| format!("\n{}", form.in_words())).collect();
            let description = format!("{own}\nSend one of these sets of arguments:{sets}");
            first["description"] = description.trim_start().into();
        }
        union
    }

    /// `{kind: "circle", radius, label?} A round figure.`
    fn in_words(&self) -> String {
        if self.properties.is_empty() {
            return "none of them".into();
        }
        let optional = self.properties.keys().filter(|name| !self.required.contains(name));
        let required = self.required.iter().map(|name| {
            match self.properties[name]["enum"].as_array().map(Vec::as_slice) {
                Some([only]) => format!("{name}: {only}"),
                _ => name.clone(),
            }
        });
        let members: Vec<_> = required.chain(optional.map(|name| format!("{name}?"))).collect();
        format!("{{{}}} {}", members.join(", "), self.doc).trim_end().to_owned()
    }
}

fn required_by_all<'a>(mut forms: impl Iterator<Item = &'a Object>) -> Vec<String> {
    let mut required = forms.next().map(|first| first.required.clone()).unwrap_or_default();
    forms.for_each(|form| required.retain(|name| form.required.contains(name)));
    required
}

/// The schema of a property that several forms have.
fn either(mut schemas: Vec<&Value>) -> Value {
    let mut seen = Vec::new();
    schemas.retain(|schema| {
        let is_new = !seen.contains(schema);
        seen.push(schema);
        is_new
    });
    let is_tag =
        |schema: &&Value| **schema == json!({"type": "string", "enum": [schema["enum"][0]]});
    match schemas[..] {
        [only] => only.clone(),
        _ if schemas.iter().all(is_tag) => {
            let names: Vec<_> = schemas.iter().map(|schema| &schema["enum"][0]).collect();
            json!({"type": "string", "enum": names})
        }
        _ => json!({"anyOf": schemas}),
    }
}
