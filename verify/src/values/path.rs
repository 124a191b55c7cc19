//! Places in a tool's arguments: whether a path names one, and which of them are secret.

use serde_json::Value;

use super::{Domain, Member, Object, Presence};

impl Object {
    pub(super) fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}

impl Domain {
    /// Whether a path such as `filters[0].label` or `filters.label` leads to a value.
    pub(crate) fn has_path(&self, path: &str) -> bool {
        if path.is_empty() {
            return true;
        }
        let path = path.strip_prefix('.').unwrap_or(path);
        match self {
            Self::List(list) => {
                let after_index = path.strip_prefix('[').and_then(|rest| rest.split_once(']'));
                list.item.has_path(after_index.map_or(path, |(_, rest)| rest))
            }
            Self::Object(object) => {
                object.rest.is_some()
                    || object.members.iter().any(|member| {
                        let rest = path.strip_prefix(&member.name);
                        let rest =
                            rest.filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
                        rest.is_some_and(|rest| member.domain.has_path(rest))
                    })
            }
            Self::OneOf(forms) => forms.iter().any(|form| form.has_path(path)),
            Self::Inexact { domain, max_bytes: None } => domain.has_path(path),
            // The contract does not know the keys of these.
            Self::Map { .. } | Self::Inexact { .. } => true,
            Self::Choice(_) | Self::Integer { .. } | Self::Float { .. } | Self::Text(_) => false,
        }
    }

    /// The names of an object's members, in any of its forms.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.names_where(|_| true)
    }

    /// The names that some form of an object cannot do without.
    pub(crate) fn needed_names(&self) -> Vec<&str> {
        self.names_where(|member| member.presence != Presence::Optional)
    }

    fn names_where(&self, is_wanted: fn(&Member) -> bool) -> Vec<&str> {
        let mut names = match self {
            Self::Object(object) => {
                object.members.iter().filter(|it| is_wanted(it)).map(|it| &*it.name).collect()
            }
            Self::OneOf(forms) => forms.iter().flat_map(|it| it.names_where(is_wanted)).collect(),
            _ => Vec::new(),
        };
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(crate) fn has_secret(&self) -> bool {
        match self {
            Self::Text(text) => text.is_secret,
            Self::List(items) | Self::Map { values: items, .. } => items.item.has_secret(),
            Self::Object(object) => {
                object.rest.as_ref().is_some_and(|rest| rest.has_secret())
                    || object.members.iter().any(|it| it.is_secret || it.domain.has_secret())
            }
            Self::OneOf(forms) => forms.iter().any(Self::has_secret),
            Self::Inexact { domain, .. } => domain.has_secret(),
            Self::Choice(_) | Self::Integer { .. } | Self::Float { .. } => false,
        }
    }

    /// Visits each secret part of `value`. Where forms overlap, it may be visited more than once.
    pub(crate) fn each_secret(&self, value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
        match (self, value) {
            (Self::Text(text), value @ Value::String(_)) if text.is_secret => visit(value),
            (Self::List(list), Value::Array(items)) => {
                items.iter_mut().for_each(|item| list.item.each_secret(item, visit));
            }
            (Self::Map { values, .. }, Value::Object(entries)) => {
                entries.values_mut().for_each(|value| values.item.each_secret(value, visit));
            }
            (Self::Object(object), Value::Object(members)) => {
                for (name, value) in members {
                    match (object.member(name), object.rest.as_deref()) {
                        (Some(member), _) if member.is_secret => visit(value),
                        (Some(member), _) => member.domain.each_secret(value, visit),
                        (None, Some(Self::Map { values, .. })) => {
                            values.item.each_secret(value, visit)
                        }
                        (None, _) => {}
                    }
                }
            }
            (Self::OneOf(forms), value) => forms.iter().for_each(|it| it.each_secret(value, visit)),
            (Self::Inexact { domain, .. }, value) => domain.each_secret(value, visit),
            _ => {}
        }
    }
}
