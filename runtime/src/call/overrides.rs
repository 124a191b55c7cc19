//! The figures that [`Limits`] has set for a server's tools, by name.

use std::collections::{BTreeMap, HashSet};

use crate::contract::{Contract, Limits, ToolLimits};
use crate::input::nearest;

#[derive(Default)]
pub(super) struct Overrides {
    by_tool: BTreeMap<String, ToolLimits>,
    /// The names that have matched a tool, which may since have been removed.
    used: HashSet<String>,
}

impl Overrides {
    pub(super) fn extend(&mut self, limits: &Limits) {
        for (name, later) in &limits.tools {
            let earlier = self.by_tool.entry(name.clone()).or_default();
            *earlier = later.or(*earlier);
        }
    }

    /// What the tool `name` is held to. If its figures have `problems`, that is `declared`.
    pub(super) fn contract(
        &mut self,
        name: &str,
        declared: &'static Contract,
        problems: &mut Vec<String>,
    ) -> &'static Contract {
        let Some(limits) = self.by_tool.get(name) else { return declared };
        self.used.insert(name.to_owned());
        limits.apply(declared).unwrap_or_else(|found| {
            problems.extend(found.iter().map(|it| format!("in the limits of `{name}`, {it}")));
            declared
        })
    }

    /// A problem for each name that no tool has had. `tools` are those that could have been meant.
    pub(super) fn unused(&self, tools: &[&str]) -> Vec<String> {
        let unused = self.by_tool.keys().filter(|name| !self.used.contains(*name));
        let problem = |name: &String| {
            let fix = match nearest(name, tools.iter().copied()) {
                Some(nearest) => format!("write `{nearest}`"),
                None => "remove it. A wrapped handler's tools and the library's own have no limits to set".to_owned(),
            };
            format!("the limits name {name:?}, but the server declares no such tool: {fix}")
        };
        unused.map(problem).collect()
    }
}
