//! Who is calling.

use std::sync::Arc;

/// Who made a call. Tasks belong to their caller, and a [policy](crate::Server::with_policy)
/// decides by it.
///
/// The client of a stdio server is the one local caller. Over HTTP a caller is anonymous, unless
/// your middleware has authenticated the request and put a `Caller` in its extensions:
///
/// ```
/// use failure_first::Caller;
///
/// let mut request = http::Request::new(());
/// request.extensions_mut().insert(Caller::new("ada").with_role("admin"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller {
    identity: Identity,
    roles: Vec<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Identity {
    #[default]
    Local,
    Anonymous,
    Named(Arc<str>),
}

impl Caller {
    /// An authenticated caller. The same `id` must mean the same caller on every replica.
    pub fn new(id: impl AsRef<str>) -> Self {
        Self { identity: Identity::Named(id.as_ref().into()), roles: Vec::new() }
    }

    /// A caller that nothing is known about. Its retries never join a task, and whoever else is
    /// anonymous can use a task of its if they learn the id.
    pub fn anonymous() -> Self {
        Self { identity: Identity::Anonymous, roles: Vec::new() }
    }

    /// Adds a role or a scope, for a policy to ask about.
    #[must_use]
    pub fn with_role(mut self, role: impl AsRef<str>) -> Self {
        self.roles.push(role.as_ref().into());
        self
    }

    /// The id of an authenticated caller; `None` for the local caller and an anonymous one.
    pub fn id(&self) -> Option<&str> {
        match &self.identity {
            Identity::Named(id) => Some(id),
            Identity::Local | Identity::Anonymous => None,
        }
    }

    /// Whether nothing is known about the caller.
    pub fn is_anonymous(&self) -> bool {
        self.identity == Identity::Anonymous
    }

    /// Whether the caller was given `role`.
    pub fn has_role(&self, role: &str) -> bool {
        self.roles.iter().any(|given| **given == *role)
    }

    /// The caller's name in a stored task, and wherever else callers are told apart.
    pub(crate) fn owner(&self) -> String {
        match &self.identity {
            Identity::Local => "local".to_owned(),
            Identity::Anonymous => "anonymous".to_owned(),
            Identity::Named(id) => format!("id:{id}"),
        }
    }
}
