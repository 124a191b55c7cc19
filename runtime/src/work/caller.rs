//! Who is calling.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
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
    data: Data,
}

/// What tells callers apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    #[default]
    Local,
    Anonymous,
    Named(Arc<str>),
}

/// The values of [`Caller::with`]. They may be tokens, so they are neither shown nor compared.
#[derive(Clone, Default)]
struct Data(Vec<Arc<dyn Any + Send + Sync>>);

impl Caller {
    /// An authenticated caller. The same `id` must mean the same caller on every replica.
    pub fn new(id: impl AsRef<str>) -> Self {
        Self { identity: Identity::Named(id.as_ref().into()), ..Self::default() }
    }

    /// A caller that nothing is known about. Its retries never join a task, and whoever else is
    /// anonymous can use a task of its if they learn the id.
    pub fn anonymous() -> Self {
        Self { identity: Identity::Anonymous, ..Self::default() }
    }

    /// Adds a role or a scope, for a policy to ask about.
    #[must_use]
    pub fn with_role(mut self, role: impl AsRef<str>) -> Self {
        self.roles.push(role.as_ref().into());
        self
    }

    /// Adds a value, such as a token or a tenant, for a policy or a tool to [`get`](Self::get).
    /// It takes the place of any other of its type.
    ///
    /// The library never logs, stores or compares it. So a tenant that makes two callers differ
    /// must be in their ids too.
    ///
    /// ```
    /// use failure_first::Caller;
    ///
    /// struct Tenant(&'static str);
    ///
    /// let caller = Caller::new("acme/ada").with(Tenant("acme"));
    /// assert_eq!(caller.get::<Tenant>().map(|tenant| tenant.0), Some("acme"));
    /// ```
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.data.0.retain(|earlier| !earlier.is::<T>());
        self.data.0.push(Arc::new(value));
        self
    }

    /// The value of type `T` that the caller was made [`with`](Self::with).
    pub fn get<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.data.0.iter().find_map(|value| value.downcast_ref())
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

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The caller's [`identity`](Self::identity) as text, for a store or a hash.
    pub(crate) fn owner(&self) -> String {
        match &self.identity {
            Identity::Local => "local".to_owned(),
            Identity::Anonymous => "anonymous".to_owned(),
            Identity::Named(id) => format!("id:{id}"),
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().finish_non_exhaustive()
    }
}

impl PartialEq for Data {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Data {}

// A `Caller` can cross `catch_unwind`. It only lends its values, which other threads share anyway.
impl UnwindSafe for Data {}
impl RefUnwindSafe for Data {}
