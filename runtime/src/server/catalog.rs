//! The tools, prompts and resources that a server has just now.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indexmap::IndexMap;

use super::convert::Listing;
use super::documents::{Prompt, Resource};
use super::policy::ToolInfo;
use super::wrapped::Wrapped;
use crate::contract::{Contract, Effect};
use crate::failure::Failure;
use crate::input::{Bounds, Field, ToolInput};
use crate::tasks::{TASK_CANCEL, TASK_STATUS};
use crate::tool::Served;
use crate::tool_set::{Member, ToolSet};
use crate::wording;

static ENABLE_TOOLS: Contract = Contract::built_in(
    "enable_tools",
    wording::ENABLE_TOOLS,
    Effect::Additive,
    Duration::from_secs(1),
    &[Field::new("group", wording::GROUP, String::SHAPE, Bounds::between(1, 200))],
);

#[derive(Default)]
pub(super) struct Catalog {
    pub tools: Shelf<Entry>,
    pub prompts: Shelf<Prompt>,
    pub resources: Shelf<Resource>,
    pub groups: IndexMap<String, Group>,
    /// Whether there is a handle, through which prompts and resources may come later.
    pub is_live: bool,
    /// What was wrong with the tools given to the builder.
    pub problems: Vec<String>,
}

/// Things by name, in the order of their adding.
pub(super) struct Shelf<T> {
    pub items: IndexMap<String, Arc<T>>,
    /// Why each is disabled. The name may be that of something in a wrapped handler.
    pub disabled: HashMap<String, Failure>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { items: IndexMap::new(), disabled: HashMap::new() }
    }
}

impl<T> Shelf<T> {
    pub(super) fn enabled(&self) -> impl Iterator<Item = &Arc<T>> {
        self.items
            .iter()
            .filter(|(name, _)| !self.disabled.contains_key(*name))
            .map(|(_, item)| item)
    }

    /// Whether something of this name in a wrapped handler is not to be listed.
    pub(super) fn masks(&self, name: &str) -> bool {
        self.items.contains_key(name) || self.disabled.contains_key(name)
    }
}

pub(super) struct Entry {
    pub tool: Arc<Served>,
    pub role: Role,
    pub group: Option<String>,
    /// Made when first asked for, for each way to list it.
    listed: [OnceLock<rmcp::model::Tool>; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Declared,
    TaskStatus,
    TaskCancel,
    EnableTools,
}

pub(super) struct Group {
    /// Set if the model may enable it.
    pub purpose: Option<String>,
    pub state: GroupState,
}

pub(super) enum GroupState {
    Enabled,
    OnDemand,
    Disabled(Failure),
}

impl Entry {
    fn new(tool: Served, role: Role, group: Option<String>) -> Self {
        Self { tool: Arc::new(tool), role, group, listed: Default::default() }
    }

    pub(super) fn info(&self) -> ToolInfo<'_> {
        ToolInfo {
            name: &self.tool.name,
            effect: self.tool.contract.effect,
            group: self.group.as_deref(),
        }
    }

    pub(super) fn listed(&self, listing: Listing) -> rmcp::model::Tool {
        let slot = usize::from(listing.with_keywords) * 2 + usize::from(listing.with_contract);
        self.listed[slot]
            .get_or_init(|| listing.tool(&self.tool, self.role == Role::Declared))
            .clone()
    }
}

impl Catalog {
    /// Adds all of `set` or, if anything is wrong, none of it.
    pub(super) fn add_tools(
        &mut self,
        set: ToolSet,
        wrapped: Option<&dyn Wrapped>,
    ) -> Result<(), Vec<String>> {
        let ToolSet { members, mut problems } = set;
        let groups: Vec<_> = members.iter().filter_map(|member| member.group.clone()).collect();
        let has_tasks = members.iter().any(|member| member.tool.contract.is_task());
        let has_demand = groups.iter().any(|group| group.purpose.is_some());
        let built_in = [
            (has_tasks, &TASK_STATUS, Role::TaskStatus),
            (has_tasks, &TASK_CANCEL, Role::TaskCancel),
            (has_demand, &ENABLE_TOOLS, Role::EnableTools),
        ];
        let built_in = built_in.into_iter().filter(|(is_needed, contract, role)| {
            *is_needed
                && self.tools.items.get(contract.name).is_none_or(|entry| entry.role != *role)
        });
        let declared = members.into_iter().map(|Member { name, tool, group }| {
            Entry::new(Served::new(&name, tool), Role::Declared, group.map(|group| group.name))
        });
        let built_in =
            built_in.map(|(_, contract, role)| Entry::new(Served::built_in(contract), role, None));
        let entries: Vec<_> = declared.chain(built_in).collect();

        let mut names = HashSet::new();
        for Entry { tool, .. } in &entries {
            problems.extend(tool.problems());
            let is_wrapped = wrapped.is_some_and(|wrapped| wrapped.get_tool(&tool.name).is_some());
            if !names.insert(&tool.name) || self.tools.items.contains_key(&*tool.name) || is_wrapped
            {
                problems.push(duplicate(&tool.name));
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        for crate::tool_set::Group { name, purpose } in groups {
            let state = if purpose.is_some() { GroupState::OnDemand } else { GroupState::Enabled };
            self.groups.entry(name).or_insert(Group { purpose, state });
        }
        self.tools.items.extend(
            entries.into_iter().map(|entry| (entry.tool.name.to_string(), Arc::new(entry))),
        );
        Ok(())
    }

    pub(super) fn clashes_with(
        &self,
        wrapped: Option<&dyn Wrapped>,
    ) -> impl Iterator<Item = String> {
        let is_taken =
            move |name: &&String| wrapped.is_some_and(|wrapped| wrapped.get_tool(name).is_some());
        self.tools.items.keys().filter(is_taken).map(|name| duplicate(name))
    }

    pub(super) fn has_task_tools(&self) -> bool {
        self.tools.items.get(TASK_STATUS.name).is_some_and(|entry| entry.role == Role::TaskStatus)
    }

    #[cfg(any(feature = "stdio", feature = "http"))]
    pub(super) fn tool_count(&self) -> usize {
        self.tools.items.values().filter(|entry| entry.role == Role::Declared).count()
    }

    /// Why the tool cannot be called just now, if it cannot.
    pub(super) fn disabled(&self, entry: &Entry) -> Option<Failure> {
        let by_group = || {
            let (name, group) = self.groups.get_key_value(entry.group.as_ref()?)?;
            match &group.state {
                GroupState::Enabled => None,
                GroupState::OnDemand => Some(wording::group_disabled(name)),
                GroupState::Disabled(failure) => Some(failure.clone()),
            }
        };
        self.tools.disabled.get(&*entry.tool.name).cloned().or_else(by_group)
    }
}

pub(super) fn duplicate(name: &str) -> String {
    format!(
        "duplicate tool name `{name}`: rename one with name = \"..\", or give its set a prefix with .prefixed(\"..\")"
    )
}
