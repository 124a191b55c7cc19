//! The check of arguments without a server, for the benchmark and the fuzzer.

use serde_json::{Map, Value};

use crate::call::check;
use crate::context::Context;
use crate::input::{Findings, Rules};
use crate::output::Window;
use crate::reply::Reply;
use crate::tool::{Body, Served};
use crate::tool_set::ToolSet;

/// Checks and decodes arguments exactly as a call does, the server's default limits included.
pub struct ArgumentChecker {
    tools: Vec<Served>,
    rules: Rules,
    context: Context,
}

/// A call of a tool's function, with its decoded arguments, that has not begun.
pub struct Accepted(Body, Findings);

/// A checker for the tools of `set`.
pub fn check_arguments(set: &ToolSet) -> ArgumentChecker {
    let tools = set.members.iter().map(|member| Served::new(&member.name, member.tool.clone()));
    ArgumentChecker { tools: tools.collect(), rules: Rules::default(), context: Context::default() }
}

impl ArgumentChecker {
    /// For the tool at `index` in the set. An `Err` is the text of the error reply.
    pub fn check(&self, index: usize, arguments: Map<String, Value>) -> Result<Accepted, String> {
        let tool = &self.tools[index];
        let checked = check(tool, &self.rules, Some(&self.context), false, arguments, |fields| {
            Window::take(tool.contract, fields);
            (tool.adapter)(fields)
        });
        match checked {
            Ok((body, findings)) => Ok(Accepted(body, findings)),
            Err(failure) => Err(Reply::refusal(&tool.name, failure).text),
        }
    }
}

impl Accepted {
    /// What the reply would say under `repaired`.
    pub fn repaired(&self) -> &[String] {
        &self.1.repaired
    }

    /// Runs the function on this thread, and drops what it returns. A panic is not caught.
    pub fn run(self) {
        futures::executor::block_on(self.0.future);
    }
}
