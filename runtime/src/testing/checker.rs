//! The check of arguments without a server, for the benchmark and the fuzzer. It is not public API.

use serde_json::{Map, Value};

use crate::call::{Context, RegisteredTool, ToolSet};
use crate::contract::Failure;
use crate::input::Rules;
use crate::output::{ErrorReply, Ran, Secrets};
use crate::work::{Body, redact_failure};

/// Checks and decodes arguments exactly as a call does, the server's default limits included.
pub struct ArgumentChecker {
    tools: Vec<RegisteredTool>,
    rules: Rules,
    context: Context,
}

/// A call of a tool's function, with its decoded arguments, that has not begun.
pub struct Accepted(Body);

/// A checker for the tools of `set`.
pub fn check_arguments(set: &ToolSet) -> ArgumentChecker {
    let tools = set.members.iter().map(RegisteredTool::declared).collect();
    ArgumentChecker { tools, rules: Rules::default(), context: Context::default() }
}

impl ArgumentChecker {
    /// For the tool at `index` in the set. An `Err` is the text of the error reply.
    pub fn check(&self, index: usize, arguments: Map<String, Value>) -> Result<Accepted, String> {
        let tool = &self.tools[index];
        match tool.check(arguments.into(), &self.rules, &self.context, false) {
            Ok(accepted) => Ok(Accepted(accepted.decoded)),
            Err(failure) => Err(reply_text(failure, &tool.name)),
        }
    }
}

fn reply_text(failure: Failure, tool: &str) -> String {
    ErrorReply::new(redact_failure(failure, tool, &Secrets::default()), Ran::No, None).to_text()
}

impl Accepted {
    /// Runs the function on this thread, and drops what it returns. A panic is not caught.
    pub fn run(self) {
        futures::executor::block_on(self.0.future);
    }
}
