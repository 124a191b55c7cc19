//! An author's code that blocks in tokio's ways, in each place that may have some.

use clap::ValueEnum;
use failure_first::Access;
use failure_first::prelude::*;
use rmcp::model::{GetPromptResult, Prompt};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use tokio::runtime::Handle;

use crate::stage::{self, TICK};

#[derive(Clone, Copy, ValueEnum)]
pub enum Place {
    Bodies,
    Policy,
    Observer,
    Prompt,
    /// Added through a clone, when the gate `prompt` opens.
    LatePrompt,
    Wrapped,
}

pub fn add_to(server: Server, place: Place) -> anyhow::Result<Server> {
    Ok(match place {
        Place::Bodies => server.with_tools(tools![in_place, on_runtime]),
        Place::Policy => server.with_policy(|_, _| {
            block_in_place("policy");
            Access::Allow
        }),
        Place::Observer => server.with_observer(|_| block_in_place("observer")),
        Place::Prompt => {
            add_prompt(&server)?;
            server
        }
        Place::LatePrompt => {
            let clone = server.clone();
            tokio::spawn(async move {
                stage::wait_for("prompt").await;
                add_prompt(&clone).expect("the name is free");
                stage::note("added", "prompt");
            });
            server
        }
        Place::Wrapped => server.wrapping(Wrapped),
    })
}

fn add_prompt(server: &Server) -> Result<(), failure_first::Error> {
    server.handle().add_prompt(Prompt::new("slow", None::<&str>, None), async |_| {
        block_in_place("prompt");
        Ok(GetPromptResult::new(Vec::new()))
    })
}

/// Panics on a runtime that has one thread.
fn block_in_place(name: &str) {
    tokio::task::block_in_place(|| block_on(name));
}

/// Panics inside any runtime.
fn block_on(name: &str) {
    Handle::current().block_on(tokio::time::sleep(TICK));
    stage::note("done", name);
}

/// Blocks as an async function may.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
async fn in_place() {
    block_in_place("in_place");
}

/// Blocks as any other function may.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
fn on_runtime(_never_checked: Context) {
    block_on("on_runtime");
}

struct Wrapped;

#[tool_router]
impl Wrapped {
    #[tool(description = "Blocks.")]
    fn wrapped(&self) {
        block_in_place("wrapped");
    }
}

#[tool_handler]
impl ServerHandler for Wrapped {}
