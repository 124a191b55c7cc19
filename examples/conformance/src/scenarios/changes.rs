//! Tools that change the server's lists while it runs.

use failure_first::Handle;
use failure_first::prelude::*;

use crate::wire::wire;

pub struct Switches {
    pub handle: Handle,
}

#[toolbox]
impl Switches {
    /// Adds the tool `passing_tool` or, if it is there, removes it.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "20s"),
        truncate(max_bytes = 512)
    )]
    async fn test_trigger_tool_change(&self) -> Result<(), failure_first::Error> {
        let handle = &self.handle;
        handle.remove_tool("passing_tool").or_else(|_| handle.add_tools(tools![passing_tool]))
    }

    /// Adds the prompt `passing_prompt` or, if it is there, removes it.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "20s"),
        truncate(max_bytes = 512)
    )]
    async fn test_trigger_prompt_change(&self) -> Result<(), failure_first::Error> {
        self.handle.remove_prompt("passing_prompt").or_else(|_| {
            let prompt = wire!({"name": "passing_prompt", "description": "Comes and goes."});
            self.handle.add_prompt(prompt, |_| async { Ok(wire!({"messages": []})) })
        })
    }
}

/// Comes and goes.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn passing_tool() {}
