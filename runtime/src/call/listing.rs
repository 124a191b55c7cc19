//! Which tools a caller is shown.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::built_in::BuiltIn;
use super::catalog::GroupOffer;
use super::relayed::RelayedResults;
use super::tool::RegisteredTool;
use super::{Dispatcher, wording};
use crate::contract::Contract;
use crate::schema::{BoundKeywords, Listing};
use crate::work::Caller;

/// One entry of the tool list.
pub(crate) struct ListedTool {
    tool: Arc<RegisteredTool>,
    /// For `enable_tools`, the groups that this caller may enable.
    groups: Vec<GroupOffer>,
    /// For the task tools and `read_result`, the results that they pass on. Empty for any other tool.
    relayed: RelayedResults,
}

impl ListedTool {
    pub(crate) fn name(&self) -> &str {
        &self.tool.name
    }

    pub(crate) fn contract(&self) -> &'static Contract {
        self.tool.contract
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.tool.built_in.is_some()
    }

    pub(crate) fn description(&self) -> String {
        match self.tool.built_in {
            Some(built_in) => {
                let relayed_bytes = self.relayed.stated_bytes;
                wording::built_in_description(
                    built_in,
                    self.contract(),
                    relayed_bytes,
                    &self.groups,
                )
            }
            None => self.tool.description().to_owned(),
        }
    }

    pub(crate) fn meta(&self) -> Option<&Value> {
        self.tool.meta.as_ref()
    }

    pub(crate) fn icons(&self) -> Option<&Value> {
        self.tool.icons.as_ref()
    }

    pub(crate) fn listing(&self, keywords: BoundKeywords) -> &Listing {
        self.tool.listing(keywords)
    }

    /// `None` if a success of this tool may be plain.
    pub(crate) fn output_schema(&self, keywords: BoundKeywords) -> Option<Arc<Map<String, Value>>> {
        if self.relayed.may_be_plain {
            return None;
        }
        self.listing(keywords).output_schema.clone()
    }

    /// The size of the largest reply, be it the tool's own or one that it passes on.
    pub(crate) fn max_bytes(&self) -> usize {
        self.contract().max_bytes.max(self.relayed.max_bytes)
    }
}

impl Dispatcher {
    /// The tools that `caller` may see just now.
    pub(crate) fn list(&self, caller: &Caller) -> Vec<ListedTool> {
        let mut listed = Vec::new();
        for tool in self.catalog.enabled() {
            let mut entry = self.entry(tool);
            let is_shown = match entry.tool.built_in {
                None => !entry.tool.limiter.is_hidden() && self.shows(caller, &entry.tool),
                Some(BuiltIn::TaskStatus | BuiltIn::TaskCancel) => {
                    self.may_have_results(caller, Contract::is_task)
                }
                Some(BuiltIn::ReadResult) => {
                    self.may_have_results(caller, |contract| contract.store.is_some())
                }
                Some(BuiltIn::EnableTools) => {
                    entry.groups = self.groups_on_demand(caller);
                    !entry.groups.is_empty()
                }
            };
            if is_shown {
                listed.push(entry);
            }
        }
        listed
    }

    /// Every tool, whoever asks and whatever its state.
    pub(crate) fn list_all(&self) -> Vec<ListedTool> {
        self.catalog.all().into_iter().map(|tool| self.entry(tool)).collect()
    }

    /// One entry of [`list_all`](Self::list_all).
    pub(crate) fn describe(&self, name: &str) -> Option<ListedTool> {
        self.catalog.get(name).map(|tool| self.entry(tool))
    }

    fn entry(&self, tool: Arc<RegisteredTool>) -> ListedTool {
        let relayed = match tool.built_in {
            Some(BuiltIn::TaskStatus | BuiltIn::TaskCancel) => self.catalog.relayed(),
            Some(BuiltIn::ReadResult) => self.catalog.kept(),
            _ => RelayedResults::default(),
        };
        ListedTool { tool, groups: Vec::new(), relayed }
    }

    /// The groups that `caller` may enable, or has enabled.
    pub(super) fn groups_on_demand(&self, caller: &Caller) -> Vec<GroupOffer> {
        let tools = self.catalog.all();
        let mut groups = self.catalog.groups_on_demand();
        groups.retain(|group| {
            tools.iter().any(|tool| tool.is_in(&group.name) && self.shows(caller, tool))
        });
        groups
    }

    pub(super) fn shows(&self, caller: &Caller, tool: &RegisteredTool) -> bool {
        self.policy.lists(caller, &tool.info())
    }

    /// Whether `caller` may have a task or a kept result, of the tools that `leave_one`. Either can
    /// outlive its tool, so only the policy takes the tools that read it off the list.
    fn may_have_results(&self, caller: &Caller, leave_one: fn(&Contract) -> bool) -> bool {
        let mut tools = self.catalog.all();
        tools.retain(|tool| leave_one(tool.contract));
        tools.is_empty() || tools.iter().any(|tool| self.shows(caller, tool))
    }
}
