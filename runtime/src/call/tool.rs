//! A declared tool, and what it becomes once a server has it.

use std::any::{Any, TypeId};
use std::ptr;
use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use serde_json::Value;

use super::ToolInfo;
use super::built_in::BuiltIn;
use super::checking::Checking;
use super::tool_set::Member;
use crate::contract::{Contract, Failure};
use crate::input::{Accepted, Arguments, Parameters, Rules, parameter_problems};
use crate::output::{Returned, SentCall};
use crate::schema::{BoundKeywords, Listing, tool_description};
use crate::work::{Body, Limiter, panics};

/// The longest tool name that clients take.
pub(super) const MAX_NAME: usize = 64;

/// Generated code that takes a call's arguments and makes a call of the tool's function.
/// It gives `None` if the arguments have a fault.
type Adapter = dyn Fn(&mut Arguments<'_, '_>) -> Option<Body> + Send + Sync;

/// What the macro makes of a function: its contract and its adapter.
#[derive(Clone)]
pub struct Tool {
    pub(crate) contract: &'static Contract,
    pub(crate) adapter: Arc<Adapter>,
    /// The type of a free function, by which `tools![..]` checks that it has found the right tool.
    pub(super) function: Option<TypeId>,
}

/// What an adapter returns.
pub fn body(is_async: bool, future: BoxFuture<'static, Returned>) -> Option<Body> {
    Some(Body { future, is_async })
}

impl Tool {
    pub fn new(
        contract: &'static Contract,
        adapter: impl Fn(&mut Arguments<'_, '_>) -> Option<Body> + Send + Sync + 'static,
    ) -> Self {
        Self { contract, adapter: Arc::new(adapter), function: None }
    }

    #[must_use]
    pub fn of_function<F: 'static>(self, _: &F) -> Self {
        Self { function: Some(TypeId::of::<F>()), ..self }
    }
}

/// A tool in a server's catalog.
pub(crate) struct RegisteredTool {
    /// With any prefix.
    pub name: Arc<str>,
    pub declared: &'static Contract,
    /// What it is listed with and held to: `declared`, with any figures from `Limits`.
    pub contract: &'static Contract,
    pub adapter: Arc<Adapter>,
    pub parameters: Parameters,
    pub checking: Checking,
    pub group: Option<String>,
    pub built_in: Option<BuiltIn>,
    pub limiter: Limiter,
    /// What the author's `meta` and `icons` came to when the tool was registered.
    pub meta: Option<Value>,
    pub icons: Option<Value>,
    description: OnceLock<String>,
    listing_with_keywords: OnceLock<Listing>,
    listing_without_keywords: OnceLock<Listing>,
}

impl RegisteredTool {
    pub(crate) fn declared(member: &Member) -> Self {
        let contract = member.tool.contract;
        Self {
            group: member.group.as_ref().map(|group| group.name.clone()),
            meta: contract.meta.map(|meta| meta()),
            icons: contract.icons.map(|icons| icons()),
            ..Self::new(member.name.as_str().into(), contract, member.tool.adapter.clone())
        }
    }

    /// The same tool under `contract`, unless that is the one that it has.
    pub(super) fn held_to(&self, contract: &'static Contract) -> Option<Self> {
        (!ptr::eq(self.contract, contract)).then(|| Self {
            declared: self.declared,
            group: self.group.clone(),
            meta: self.meta.clone(),
            icons: self.icons.clone(),
            ..Self::new(self.name.clone(), contract, self.adapter.clone())
        })
    }

    fn new(name: Arc<str>, contract: &'static Contract, adapter: Arc<Adapter>) -> Self {
        Self {
            name,
            declared: contract,
            contract,
            adapter,
            parameters: Parameters::new(contract),
            checking: Checking::new(contract.parameters),
            group: None,
            built_in: None,
            limiter: Limiter::new(contract),
            meta: None,
            icons: None,
            description: OnceLock::new(),
            listing_with_keywords: OnceLock::new(),
            listing_without_keywords: OnceLock::new(),
        }
    }

    pub(super) fn info(&self) -> ToolInfo<'_> {
        ToolInfo { name: &self.name, effect: self.contract.effect, group: self.group.as_deref() }
    }

    pub(super) fn is_in(&self, group: &str) -> bool {
        self.group.as_deref() == Some(group)
    }

    /// Made when it is first asked for. A built-in tool's is not this, as it can depend on the caller.
    pub(super) fn description(&self) -> &str {
        self.description.get_or_init(|| tool_description(self.contract))
    }

    /// Made when it is first asked for.
    pub(super) fn listing(&self, keywords: BoundKeywords) -> &Listing {
        let listing = match keywords {
            BoundKeywords::Included => &self.listing_with_keywords,
            BoundKeywords::LeftOut => &self.listing_without_keywords,
        };
        listing.get_or_init(|| Listing::new(self.contract, &self.parameters.fields, keywords))
    }

    /// [`Parameters::check`] with this tool's adapter. A panic in it is a failure.
    pub(crate) fn check(
        &self,
        arguments: Value,
        rules: &Rules,
        context: &dyn Any,
        keeps_values: bool,
    ) -> Result<Accepted<Body>, Failure> {
        panics::catch_in_check(self.parameters.has_secrets, || {
            self.parameters.check(arguments, rules, context, keeps_values, &*self.adapter)
        })
    }

    /// A call with `arguments`, as far as a reply may repeat it.
    pub(super) fn sent_call(&self, arguments: &Value, rules: &Rules) -> SentCall {
        if self.parameters.has_secrets {
            return SentCall::without_arguments(self.name.clone());
        }
        SentCall::new(self.name.clone(), arguments, |key| {
            rules.ignored_keys.iter().any(|ignored| ignored == key) && !self.contract.declares(key)
        })
    }

    /// What the compiler could not check: the prefixed name, and defaults that are computed.
    pub(super) fn problems(&self) -> Vec<String> {
        let name = &self.name;
        let mut problems = Vec::new();
        if !is_valid_name(name) {
            problems.push(format!(
                "clients refuse the tool name {name:?}: use a prefix of ASCII letters, digits and _ \
                 that starts with a letter and keeps the name within {MAX_NAME} characters"
            ));
        }
        problems.extend(parameter_problems(name, self.contract.parameters));
        problems
    }
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}
