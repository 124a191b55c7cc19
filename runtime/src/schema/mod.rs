//! A contract as it appears in the tool list: a description, two schemas, and facts for programs.

mod contract_meta;
mod description;
mod input_schema;
mod object;
mod output_schema;
mod pattern;
mod portable;

use std::sync::Arc;

use serde_json::{Map, Value};

pub(crate) use self::description::tool_description;
use crate::contract::{Contract, Field};

type Schema = Map<String, Value>;

/// The parts of a tool's entry in the list that are worth making only once.
pub(crate) struct Listing {
    pub input_schema: Arc<Schema>,
    /// `None` for a plain tool. A client would refuse its replies if it listed one.
    pub output_schema: Option<Arc<Schema>>,
    /// For `_meta["failure-first/contract"]`.
    pub contract_meta: Value,
}

/// Whether an input schema has keywords such as `minimum`, which some model providers refuse.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BoundKeywords {
    Included,
    LeftOut,
}

impl Listing {
    /// `parameters` are the declared ones, and those of paging.
    pub(crate) fn new(contract: &Contract, parameters: &[Field], keywords: BoundKeywords) -> Self {
        let output_schema = if contract.is_plain() {
            None
        } else {
            Some(Arc::new(output_schema::output_schema(contract)))
        };
        Self {
            input_schema: Arc::new(input_schema::input_schema(parameters, keywords)),
            output_schema,
            contract_meta: contract_meta::contract_meta(contract),
        }
    }
}

/// The members of a `json!({..})`.
fn object(value: Value) -> Schema {
    match value {
        Value::Object(object) => object,
        _ => Schema::new(),
    }
}
