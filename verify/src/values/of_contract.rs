//! The [`Domain`] of a tool's parameters.

use failure_first::__private::{
    Bounds, Derived, Field, Form, Layout, Number, Shape, Tagging, Variant,
};
use serde_json::{Value, json};

use super::{Collection, Domain, Member, Object, Presence, Text, of_schema};

/// A type that holds itself is followed this many times.
const MAX_RECURSION: usize = 2;

/// Several flattened enums multiply an object's forms. This many are kept.
const MAX_FORMS: usize = 64;

impl Domain {
    /// The arguments of a tool with these parameters.
    pub(crate) fn of_parameters(fields: &[Field]) -> Self {
        let forms = Reader::default().objects(fields).into_iter().map(Self::Object);
        Self::one_of(forms.collect()).unwrap_or(Self::Object(Object::default()))
    }
}

/// Its methods give no domain where a value would have to go deeper into a type that holds itself.
#[derive(Clone, Default)]
struct Reader {
    /// The types that are being read, outermost first.
    outer_types: Vec<&'static str>,
    is_in_secret: bool,
}

impl Reader {
    fn field(&self, field: &Field) -> Option<Domain> {
        let reader = Self { is_in_secret: self.is_in_secret || field.secret, ..self.clone() };
        reader.shape(&field.shape, &field.bounds)
    }

    fn shape(&self, shape: &Shape, bounds: &Bounds) -> Option<Domain> {
        Some(match *shape {
            Shape::Bool => Domain::Choice(vec![false.into(), true.into()]),
            Shape::Integer { min, max } => Domain::Integer {
                min: bounds.min.map_or(min, |bound| whole(bound, f64::ceil)),
                max: bounds.max.map_or(max, |bound| whole(bound, f64::floor)),
            },
            Shape::Float { max } => Domain::Float {
                min: bounds.min.map_or(-max, Number::as_f64),
                max: bounds.max.map_or(max, Number::as_f64),
            },
            Shape::Text => Domain::Text(Text::new(
                bounds.min_count()..=bounds.max_count(),
                bounds.pattern.map(|pattern| pattern().source),
                bounds.format,
                self.is_in_secret,
            )),
            Shape::List { item, unique } => match self.collection(item, bounds) {
                Some(items) => Domain::List(Collection { is_unique: unique, ..items }),
                None => {
                    return (bounds.min_count() == 0).then(|| Domain::exactly(json!([])).inexact());
                }
            },
            Shape::Map { key, value } => match self.collection(value, bounds) {
                Some(values) => {
                    Domain::Map { keys: Box::new(self.shape(key, bounds.keys())?), values }
                }
                None => {
                    return (bounds.min_count() == 0).then(|| Domain::exactly(json!({})).inexact());
                }
            },
            Shape::Optional(inner) => return self.shape(inner, bounds),
            Shape::Derived(derived) => return self.inside(&derived)?.derived(&derived),
            Shape::Opaque { schema, .. } => Domain::Inexact {
                domain: Box::new(of_schema::read(schema, self.is_in_secret)),
                max_bytes: Some(bounds.max_count()),
            },
            Shape::Context | Shape::Window | Shape::Supplied | Shape::Unknown => return None,
        })
    }

    fn collection(&self, item: &Shape, bounds: &Bounds) -> Option<Collection> {
        let mut domain = self.shape(item, bounds.each())?;
        if let Shape::Optional(_) = item {
            domain = or_null(domain);
        }
        let min = bounds.min_count();
        let max = bounds.max_count();
        Some(Collection { item: Box::new(domain), min, max, is_unique: false })
    }

    fn inside(&self, derived: &Derived) -> Option<Self> {
        let name = (derived.type_name)();
        if self.outer_types.iter().filter(|outer| **outer == name).count() == MAX_RECURSION {
            return None;
        }
        let mut reader = self.clone();
        reader.outer_types.push(name);
        Some(reader)
    }

    fn derived(&self, derived: &Derived) -> Option<Domain> {
        let variants = (derived.variants)();
        match derived.layout {
            Layout::Struct | Layout::Newtype => self.content(&variants[0]),
            Layout::Enum { tagging: Tagging::Untagged, .. } => {
                let forms = variants.iter().filter_map(|variant| self.content(variant));
                Domain::one_of(forms.collect()).map(Domain::inexact)
            }
            Layout::Enum { tagging, .. } => {
                let is_name = |variant: &&Variant| {
                    matches!(tagging, Tagging::External) && variant.form == Form::Unit
                };
                let (names, others): (Vec<_>, Vec<_>) = variants.iter().partition(is_name);
                let mut forms = Vec::new();
                if !names.is_empty() {
                    forms.push(Domain::Choice(names.iter().map(|it| it.name.into()).collect()));
                }
                for variant in others {
                    forms.extend(self.tagged(variant, tagging).into_iter().map(Domain::Object));
                }
                Domain::one_of(forms)
            }
        }
    }

    /// A variant without its tag.
    fn content(&self, variant: &Variant) -> Option<Domain> {
        match variant.form {
            Form::Unit => Some(Domain::exactly(Value::Null)),
            Form::Newtype => self.field(variant.newtype_field()?),
            Form::Struct => Domain::one_of(
                self.objects(variant.fields).into_iter().map(Domain::Object).collect(),
            ),
        }
    }

    /// The forms of a variant that is an object.
    fn tagged(&self, variant: &Variant, tagging: Tagging) -> Vec<Object> {
        let Some(content) = self.content(variant) else { return Vec::new() };
        let name = |tag| Member::new(tag, Domain::exactly(variant.name), Presence::Required);
        let of = |members| Object { members, rest: None, is_open: false };
        match (tagging, variant.form) {
            (Tagging::External, _) => {
                let only = Member::new(variant.name, content, Presence::PartOfForm);
                vec![Object { is_open: true, ..of(vec![only]) }]
            }
            (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, Form::Unit) => {
                vec![of(vec![name(tag)])]
            }
            (Tagging::Adjacent { tag, content: key }, _) => {
                vec![of(vec![name(tag), Member::new(key, content, Presence::PartOfForm)])]
            }
            (Tagging::Internal { tag }, _) => combine(&[of(vec![name(tag)])], &as_objects(content)),
            (Tagging::Untagged, _) => as_objects(content),
        }
    }

    /// Each form of the object that has `fields`.
    fn objects(&self, fields: &[Field]) -> Vec<Object> {
        let mut objects = vec![Object::default()];
        for field in fields.iter().filter(|field| !field.shape.is_injected()) {
            let mut parts = match self.field(field) {
                Some(domain) if field.flattened.is_some() => flattened(field, domain),
                Some(domain) => {
                    vec![Object { members: vec![member(field, domain)], ..Object::default() }]
                }
                None => Vec::new(),
            };
            if parts.is_empty() && !field.is_required() {
                parts.push(Object::default());
            }
            objects = combine(&objects, &parts);
        }
        objects
    }
}

fn member(field: &Field, mut domain: Domain) -> Member {
    if let Shape::Optional(Shape::Optional(_)) = field.shape {
        domain = or_null(domain);
    }
    let presence = if field.is_required() { Presence::Required } else { Presence::Optional };
    Member {
        is_secret: field.secret,
        example: field.example.map(|example| example.to_json()),
        ..Member::new(field.name, domain, presence)
    }
}

/// The forms of what stands in the place of a flattened field.
fn flattened(field: &Field, domain: Domain) -> Vec<Object> {
    let mut forms = as_objects(domain);
    let is_optional = field.default.is_some() || matches!(field.shape, Shape::Optional(_));
    for member in forms.iter_mut().flat_map(|form| &mut form.members) {
        member.is_secret |= field.secret;
        if is_optional && member.presence == Presence::Required {
            member.presence = Presence::PartOfForm;
        }
    }
    if is_optional {
        forms.insert(0, Object::default());
    }
    forms
}

/// The forms of `domain` that are objects.
fn as_objects(domain: Domain) -> Vec<Object> {
    match domain {
        Domain::Object(object) => vec![object],
        Domain::Map { .. } => {
            vec![Object { members: Vec::new(), rest: Some(Box::new(domain)), is_open: true }]
        }
        Domain::OneOf(forms) => forms.into_iter().flat_map(as_objects).collect(),
        Domain::Inexact { domain, .. } => as_objects(*domain).into_iter().map(inexact).collect(),
        _ => Vec::new(),
    }
}

fn inexact(mut object: Object) -> Object {
    for member in &mut object.members {
        member.domain = member.domain.clone().inexact();
        if member.presence == Presence::Required {
            member.presence = Presence::PartOfForm;
        }
    }
    Object { is_open: true, ..object }
}

/// Each of `first` with the members of each of `second`.
fn combine(first: &[Object], second: &[Object]) -> Vec<Object> {
    let pairs = first.iter().flat_map(|first| second.iter().map(move |second| (first, second)));
    let joined = pairs.map(|(first, second)| Object {
        members: [&first.members[..], &second.members[..]].concat(),
        rest: first.rest.clone().or_else(|| second.rest.clone()),
        is_open: first.is_open || second.is_open,
    });
    joined.take(MAX_FORMS.max(second.len()).max(first.len())).collect()
}

fn or_null(domain: Domain) -> Domain {
    Domain::OneOf(vec![domain, Domain::exactly(Value::Null).inexact()])
}

fn whole(bound: Number, round: fn(f64) -> f64) -> i128 {
    match bound {
        Number::Int(int) => int,
        Number::Float(float) => round(float) as i128,
    }
}
