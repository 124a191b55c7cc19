//! A declared tool, and what it becomes once a server has it.

use std::any::TypeId;
use std::sync::Arc;

use futures::future::BoxFuture;

use crate::admit::Gate;
use crate::contract::Contract;
use crate::input::{Extent, Field, Fields, Trial};
use crate::output::{Returned, paging_parameters};

type Adapter = dyn Fn(&mut Fields<'_, '_>) -> Option<Body> + Send + Sync;

/// A contract, and the generated adapter that takes arguments and makes a call of the function.
#[derive(Clone)]
pub struct Tool {
    pub(crate) contract: &'static Contract,
    pub(crate) adapter: Arc<Adapter>,
    pub(crate) function: Option<TypeId>,
}

/// A call of a tool's function that has not begun.
pub struct Body {
    pub(crate) future: BoxFuture<'static, Returned>,
    pub(crate) is_async: bool,
}

pub fn body(is_async: bool, future: BoxFuture<'static, Returned>) -> Option<Body> {
    Some(Body { future, is_async })
}

impl Tool {
    pub fn new(
        contract: &'static Contract,
        adapter: impl Fn(&mut Fields<'_, '_>) -> Option<Body> + Send + Sync + 'static,
    ) -> Self {
        Self { contract, adapter: Arc::new(adapter), function: None }
    }

    #[must_use]
    pub fn of_function<F: 'static>(self, _: &F) -> Self {
        Self { function: Some(TypeId::of::<F>()), ..self }
    }
}

pub(crate) struct Served {
    /// With any prefix.
    pub name: Arc<str>,
    pub contract: &'static Contract,
    pub adapter: Arc<Adapter>,
    /// The declared parameters, then those of paging.
    pub parameters: Vec<Field>,
    pub extent: Option<Extent>,
    pub has_secrets: bool,
    pub gate: Gate,
}

impl Served {
    pub(crate) fn new(name: &str, Tool { contract, adapter, .. }: Tool) -> Self {
        let mut has_secrets = false;
        Field::walk(contract.parameters, &mut |field| has_secrets |= field.secret);
        let parameters = contract.parameters.iter().copied().chain(paging_parameters(contract));
        let parameters: Vec<_> = parameters.collect();
        Self {
            name: name.into(),
            contract,
            adapter,
            extent: Extent::of_parameters(&parameters),
            parameters,
            has_secrets,
            gate: Gate::default(),
        }
    }

    /// One of the library's own tools, which has parameters to check but no body.
    pub(crate) fn built_in(contract: &'static Contract) -> Self {
        Self::new(contract.name, Tool::new(contract, |_| None))
    }

    /// What the compiler could not check: the prefixed name, and defaults that are computed.
    pub(crate) fn problems(&self) -> Vec<String> {
        let (name, mut problems) = (&self.name, Vec::new());
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if name.len() > 64 || !starts_well || !name.chars().all(is_allowed) {
            problems.push(format!(
                "clients refuse the tool name {name:?}: use a prefix of ASCII letters, digits and _ \
                 that starts with a letter and keeps the name within 64 characters"
            ));
        }
        Field::walk(self.contract.parameters, &mut |field| {
            for (key, given) in [("default", field.default), ("example", field.example)] {
                let faults = given.map(|given| Trial::of(field, given.to_json()).faults);
                problems.extend(faults.iter().flatten().map(|fault| {
                    format!(
                        "tool `{name}` would refuse its own {key}: {}. Change the {key} or the bounds; \
                         one that is no literal and no variant name must implement Serialize",
                        fault.message,
                    )
                }));
            }
        });
        problems
    }
}
