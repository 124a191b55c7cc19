//! A copy of a server for [`check_boundaries`](crate::testing::check_boundaries) to try.

use std::sync::Arc;

use super::Server;
use super::catalog::Role;
use super::policy::Policy;
use crate::tasks::{TaskStore, Tasks};
use crate::tool::{Served, Tool};
use crate::tool_set::{Member, ToolSet};

impl Server {
    /// Every declared tool, open to any caller, with limits and tasks of its own, so that the
    /// original is left as it was. Only the bodies of read-only tools run.
    pub(crate) fn rehearsal(&self) -> (Self, Vec<Arc<Served>>) {
        let catalog = self.live.read();
        let declared = catalog.tools.items.values().filter(|entry| entry.role == Role::Declared);
        let tools: Vec<_> = declared.map(|entry| entry.tool.clone()).collect();
        let members = tools.iter().map(|served| {
            let tool =
                Tool { contract: served.contract, adapter: served.adapter.clone(), function: None };
            Member { name: served.name.to_string(), tool, group: None }
        });
        let copy =
            Self { settings: self.settings.clone(), live: Arc::default() }.with(|settings| {
                (settings.policy, settings.wrapped) = (Policy::default(), None);
                settings.tasks = Arc::new(Tasks::new(&TaskStore::memory(), &settings.name));
                settings.is_rehearsal = true;
            });
        (copy.with_tools(ToolSet { members: members.collect(), problems: Vec::new() }), tools)
    }
}
