//! An author's code that blocks in tokio's ways, in each place that may have some.

use clap::ValueEnum;
use failure_first::Access;
use failure_first::prelude::*;
use rmcp::model::{GetPromptResult, Prompt};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use serde::{Deserialize, Deserializer};
use tokio::runtime::Handle;

use crate::stage::{self, TICK};

#[derive(Clone, Copy, ValueEnum)]
pub enum Place {
    Bodies,
    DeserializeWith,
    TryFrom,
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
        Place::DeserializeWith => server.with_tools(tools![deserialized]),
        Place::TryFrom => server.with_tools(tools![converted]),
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

#[derive(ToolInput)]
struct Deserialized {
    /// Either.
    #[serde(deserialize_with = "read_flag")]
    flag: bool,
}

fn read_flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    block_in_place("deserialize-with");
    bool::deserialize(deserializer)
}

/// Blocks while its argument is read.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
async fn deserialized(#[serde(flatten)] arguments: Deserialized) -> bool {
    arguments.flag
}

#[derive(ToolInput)]
#[serde(try_from = "bool")]
struct Flag(bool);

impl From<bool> for Flag {
    fn from(flag: bool) -> Self {
        block_in_place("try-from");
        Self(flag)
    }
}

/// Blocks while its argument is converted.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "45s"), truncate(max_bytes = 512))]
async fn converted(
    /// Either.
    flag: Flag,
) -> bool {
    flag.0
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
