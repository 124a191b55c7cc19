//! Who may see and call which tool.

use std::sync::Arc;

use super::wording;
use crate::contract::{Effect, Failure};
use crate::work::Caller;

/// What a [policy](crate::Server::with_policy) allows a caller to do with a tool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Access {
    /// Listed and callable.
    Allow,
    /// Listed, and each call runs only after the user has confirmed it through elicitation.
    /// Where the client cannot ask, the call gets `EXEC_DENIED`.
    Confirm,
    /// Listed, but a call gets this failure. Make one with [`Access::deny`].
    #[non_exhaustive]
    Deny(Failure),
    /// Not listed, and a call is answered as if there were no such tool.
    Hide,
}

impl Access {
    /// Refuses calls with `EXEC_DENIED`.
    pub fn deny(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Deny(Failure::denied(cause, remedy))
    }

    fn strictness(&self) -> u8 {
        match self {
            Self::Allow => 0,
            Self::Confirm => 1,
            Self::Deny(_) => 2,
            Self::Hide => 3,
        }
    }
}

/// The tool that a policy is asked about.
#[derive(Clone, Copy, Debug)]
pub struct ToolInfo<'a> {
    pub(super) name: &'a str,
    pub(super) effect: Effect,
    pub(super) group: Option<&'a str>,
}

impl<'a> ToolInfo<'a> {
    /// For a tool that a wrapped handler serves.
    pub(crate) fn foreign(name: &'a str, effect: Effect) -> Self {
        Self { name, effect, group: None }
    }

    /// Its name, with any prefix.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Its effect. A tool of rmcp's is destructive unless its annotations say otherwise.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// The [group](crate::ToolSet::group) that it is in.
    pub fn group(&self) -> Option<&str> {
        self.group
    }
}

type Rule = dyn Fn(&Caller, &ToolInfo<'_>) -> Access + Send + Sync;

/// All of a server's rules. The strictest answer holds.
#[derive(Clone, Default)]
pub(crate) struct Policy {
    pub rules: Vec<Arc<Rule>>,
    pub is_read_only: bool,
}

impl Policy {
    pub(crate) fn allows_all(&self) -> bool {
        self.rules.is_empty() && !self.is_read_only
    }

    pub(super) fn access(&self, caller: &Caller, tool: &ToolInfo<'_>) -> Access {
        let read_only = self.forbids(tool).then(|| Access::Deny(wording::read_only_server()));
        let answers = self.rules.iter().map(|rule| rule(caller, tool)).chain(read_only);
        answers.max_by_key(Access::strictness).unwrap_or(Access::Allow)
    }

    pub(crate) fn lists(&self, caller: &Caller, tool: &ToolInfo<'_>) -> bool {
        !self.forbids(tool) && !matches!(self.access(caller, tool), Access::Hide)
    }

    fn forbids(&self, tool: &ToolInfo<'_>) -> bool {
        self.is_read_only && tool.effect != Effect::ReadOnly
    }
}
