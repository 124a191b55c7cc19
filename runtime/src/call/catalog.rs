//! The tools that a server has just now, and their groups.

use std::collections::HashSet;
use std::sync::{Arc, RwLock};

use indexmap::IndexMap;

use super::built_in::BuiltIn;
use super::overrides::Overrides;
use super::registry::not_there;
use super::relayed::RelayedResults;
use super::tool::RegisteredTool;
use super::{Registry, ToolSet, wording};
use crate::contract::{Failure, Limits};
use crate::error::Error;
use crate::sync::{read, write};

/// Its methods hand out copies, never a guard. So a policy, which is the author's code and may
/// change the catalog, is never asked under the lock.
pub(crate) struct Catalog(RwLock<State>);

struct State {
    tools: Registry<RegisteredTool>,
    groups: IndexMap<String, Group>,
    /// Set if a group that is on demand counts as enabled.
    enables_all_on_demand: bool,
    overrides: Overrides,
    /// What was wrong with the tools and the limits that were given to the builder.
    errors: Vec<Error>,
    relayed: RelayedResults,
    kept: RelayedResults,
}

struct Group {
    /// Set if the model may enable it.
    purpose: Option<String>,
    state: GroupState,
}

pub(crate) enum GroupState {
    Enabled,
    OnDemand,
    Disabled(Failure),
}

/// A group that a model may enable.
pub(super) struct GroupOffer {
    pub name: String,
    pub purpose: String,
}

/// A tool, and what else a call of it needs to know of the catalog.
pub(super) struct Found {
    pub tool: Arc<RegisteredTool>,
    /// Why it cannot be called just now, if it cannot.
    pub disabled: Option<Failure>,
    pub has_task_tools: bool,
}

impl Default for Catalog {
    fn default() -> Self {
        let state = State {
            tools: Registry::new("tool"),
            groups: IndexMap::new(),
            enables_all_on_demand: false,
            overrides: Overrides::default(),
            errors: Vec::new(),
            relayed: RelayedResults::default(),
            kept: RelayedResults::default(),
        };
        Self(RwLock::new(state))
    }
}

impl Catalog {
    /// Adds all of `set`, with the built-in tools that it needs, or none of it if anything is wrong.
    /// `is_foreign` says whether something else already serves a tool of that name.
    pub(crate) fn add(&self, set: ToolSet, is_foreign: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut state = write(&self.0);
        let mut problems = set.problems.clone();
        let mut tools = Vec::new();
        for member in &set.members {
            let tool = RegisteredTool::declared(member);
            let contract = state.overrides.contract(&tool.name, tool.declared, &mut problems);
            tools.push(tool.held_to(contract).unwrap_or(tool));
        }
        let built_ins = BuiltIn::needed_by(&set).into_iter().map(BuiltIn::register);
        tools.extend(built_ins.filter(|tool| !state.has_built_in(&tool.name)));

        let mut names = HashSet::new();
        for tool in &tools {
            problems.extend(tool.problems());
            let name = &*tool.name;
            if !names.insert(name) || state.tools.get(name).is_some() || is_foreign(name) {
                problems.push(wording::duplicate_tool(name));
            }
        }
        Error::unless_none(&problems)?;

        for tool in &tools {
            state.relayed.include(tool.contract);
            state.kept.include_kept(tool.contract);
        }
        for group in set.members.into_iter().filter_map(|member| member.group) {
            let first_state = match group.purpose {
                Some(_) => GroupState::OnDemand,
                None => GroupState::Enabled,
            };
            state
                .groups
                .entry(group.name)
                .or_insert(Group { purpose: group.purpose, state: first_state });
        }
        tools.into_iter().try_for_each(|tool| state.tools.add(tool.name.to_string(), tool))
    }

    /// Like `add`, for a builder, which cannot fail. The error is kept for [`check`](Self::check).
    pub(crate) fn add_or_keep_error(&self, set: ToolSet) {
        if let Err(error) = self.add(set, |_| false) {
            write(&self.0).errors.push(error);
        }
    }

    /// Holds the tools to `limits`, and those that are added later. An error is kept for
    /// [`check`](Self::check).
    pub(crate) fn set_limits(&self, limits: &Limits) {
        let state = &mut *write(&self.0);
        state.overrides.extend(limits);
        let mut problems = Vec::new();
        for name in limits.tools.keys() {
            if let Some(tool) = state.tools.get_mut(name).filter(|tool| tool.built_in.is_none()) {
                let contract = state.overrides.contract(name, tool.declared, &mut problems);
                if let Some(changed) = tool.held_to(contract) {
                    *tool = Arc::new(changed);
                }
            }
        }
        state.errors.extend(Error::unless_none(&problems).err());
        state.relayed.forget_sizes();
        state.kept.forget_sizes();
        for tool in state.tools.all() {
            state.relayed.include(tool.contract);
            state.kept.include_kept(tool.contract);
        }
    }

    /// Everything that keeps a server with these tools from starting.
    pub(crate) fn check(&self, is_foreign: impl Fn(&str) -> bool) -> Result<(), Error> {
        let state = read(&self.0);
        let mut problems: Vec<_> = state.errors.iter().map(Error::to_string).collect();
        let clashes = state.tools.all().filter(|tool| is_foreign(&tool.name));
        problems.extend(clashes.map(|tool| wording::duplicate_tool(&tool.name)));
        let declared = state.tools.all().filter(|tool| tool.built_in.is_none());
        let names: Vec<_> = declared.map(|tool| &*tool.name).collect();
        problems.extend(state.overrides.unused(&names));
        Error::unless_none(&problems)
    }

    pub(crate) fn remove(&self, name: &str) -> Result<(), Error> {
        write(&self.0).tools.remove(name)
    }

    /// See [`Registry::set_disabled`].
    pub(crate) fn set_disabled(
        &self,
        name: &str,
        why: Option<Failure>,
        may_be_foreign: bool,
    ) -> Result<(), Error> {
        write(&self.0).tools.set_disabled(name, why, may_be_foreign)
    }

    pub(crate) fn set_group(&self, name: &str, state: GroupState) -> Result<(), Error> {
        write(&self.0).groups.get_mut(name).ok_or_else(|| not_there("group", name))?.state = state;
        Ok(())
    }

    /// Enables a group that is on demand. `false` if it was in any other state.
    pub(super) fn enable_on_demand(&self, name: &str) -> bool {
        match write(&self.0).groups.get_mut(name) {
            Some(Group { state: state @ GroupState::OnDemand, .. }) => {
                *state = GroupState::Enabled;
                true
            }
            _ => false,
        }
    }

    /// Lists every group that is on demand, and any that is added later. `enable_tools` leaves the
    /// list, but still answers a model that knows of it.
    #[cfg(feature = "http")]
    pub(crate) fn enable_all_on_demand(&self) {
        write(&self.0).enables_all_on_demand = true;
    }

    pub(super) fn find(&self, name: &str) -> Option<Found> {
        let state = read(&self.0);
        let tool = state.tools.get(name)?.clone();
        Some(Found {
            disabled: state.why_disabled(&tool),
            has_task_tools: state.has_task_tools(),
            tool,
        })
    }

    pub(crate) fn get(&self, name: &str) -> Option<Arc<RegisteredTool>> {
        read(&self.0).tools.get(name).cloned()
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        read(&self.0).tools.get(name).is_some()
    }

    pub(crate) fn all(&self) -> Vec<Arc<RegisteredTool>> {
        read(&self.0).tools.all().cloned().collect()
    }

    /// The tools that are disabled neither by name nor by their group, and are of use.
    pub(super) fn enabled(&self) -> Vec<Arc<RegisteredTool>> {
        let state = read(&self.0);
        let is_needless = |tool: &RegisteredTool| {
            state.enables_all_on_demand && tool.built_in == Some(BuiltIn::EnableTools)
        };
        let enabled = state.tools.all().filter(|tool| state.why_disabled(tool).is_none());
        enabled.filter(|tool| !is_needless(tool)).cloned().collect()
    }

    /// For a name that need not be that of one of these tools.
    pub(super) fn why_disabled(&self, name: &str) -> Option<Failure> {
        read(&self.0).tools.why_disabled(name).cloned()
    }

    /// See [`Registry::masks`].
    pub(crate) fn masks(&self, name: &str) -> bool {
        read(&self.0).tools.masks(name)
    }

    pub(crate) fn has_task_tools(&self) -> bool {
        read(&self.0).has_task_tools()
    }

    pub(super) fn relayed(&self) -> RelayedResults {
        read(&self.0).relayed
    }

    /// Like [`relayed`](Self::relayed), for `read_result`.
    pub(super) fn kept(&self) -> RelayedResults {
        read(&self.0).kept
    }

    /// The groups that a model may enable, or has enabled.
    pub(super) fn groups_on_demand(&self) -> Vec<GroupOffer> {
        let state = read(&self.0);
        let offers = state.groups.iter().filter_map(|(name, group)| match group.state {
            GroupState::Disabled(_) => None,
            GroupState::Enabled | GroupState::OnDemand => {
                Some(GroupOffer { name: name.clone(), purpose: group.purpose.clone()? })
            }
        });
        offers.collect()
    }
}

impl State {
    fn has_built_in(&self, name: &str) -> bool {
        self.tools.get(name).is_some_and(|tool| tool.built_in.is_some())
    }

    fn has_task_tools(&self) -> bool {
        self.has_built_in(BuiltIn::TaskStatus.name())
    }

    fn why_disabled(&self, tool: &RegisteredTool) -> Option<Failure> {
        if let Some(failure) = self.tools.why_disabled(&tool.name) {
            return Some(failure.clone());
        }
        let name = tool.group.as_ref()?;
        match &self.groups.get(name)?.state {
            GroupState::Enabled => None,
            GroupState::OnDemand if self.enables_all_on_demand => None,
            GroupState::OnDemand => Some(wording::group_disabled(name)),
            GroupState::Disabled(failure) => Some(failure.clone()),
        }
    }
}
