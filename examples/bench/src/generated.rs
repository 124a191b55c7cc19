//! Packages and servers that are written for cargo to build.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::cargo;

/// How a server declares its tools.
#[derive(Clone, Copy)]
pub enum Style {
    Functions,
    Toolbox,
    Rmcp,
}

/// The line of a manifest that depends on this checkout's library, with its default features.
pub fn failure_first_dependency() -> Result<String> {
    let runtime = cargo::package().join("../../runtime").canonicalize()?;
    let quoted = serde_json::Value::from(runtime.to_string_lossy());
    Ok(format!("failure-first = {{ path = {quoted} }}"))
}

/// Writes a package with no source yet. It depends on `sdks`, which are lines of a manifest, and on
/// what every server needs, in the versions that this checkout has locked.
pub fn package(folder: &Path, name: &str, sdks: &[&str]) -> Result<()> {
    let sdks = sdks.join("\n");
    let manifest = format!(
        r#"[package]
name = "{name}"
version = "0.0.0"
edition = "2024"

[workspace]

[dependencies]
{sdks}
schemars = "1.2"
serde = {{ version = "1", features = ["derive"] }}
tokio = {{ version = "1", features = ["macros", "rt-multi-thread"] }}

[profile.release]
strip = true
"#
    );
    fs::create_dir_all(folder.join("src/bin"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(cargo::package().join("../../Cargo.lock"), folder.join("Cargo.lock"))?;
    Ok(())
}

/// A server whose middle tool has had `edits` lines added to its body.
pub fn server(style: Style, count: usize, edits: usize) -> String {
    let each = |write: &dyn Fn(usize) -> String| (0..count).map(write).collect::<String>();
    let body = |index| body(index, if index == count / 2 { edits } else { 0 });
    let (items, serve) = match style {
        Style::Functions => {
            let tools = each(&|index| declared(index, "", &body(index)));
            let names = each(&|index| format!("tool_{index}, "));
            (format!("{PRELUDE}{tools}"), serve_declared(&format!("tools![{names}]")))
        }
        Style::Toolbox => {
            let tools = each(&|index| declared(index, "&self,", &body(index)));
            let items = format!("{PRELUDE}struct Tools;\n#[toolbox]\nimpl Tools {{\n{tools}}}\n");
            (items, serve_declared("Tools::tools(Tools)"))
        }
        Style::Rmcp => {
            let structs = each(&parameters);
            let tools = each(&|index| plain(index, &body(index)));
            let items =
                format!("{RMCP_PRELUDE}{structs}#[tool_router]\nimpl Tools {{\n{tools}}}\n");
            (items, "Tools.serve(rmcp::transport::stdio()).await?.waiting().await?;".into())
        }
    };
    format!(
        "#[derive(serde::Serialize, schemars::JsonSchema)]
struct Report {{ text: String, size: u32 }}
{items}
#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {{
    {serve}
    Ok(())
}}
"
    )
}

const PRELUDE: &str = "use failure_first::prelude::*;\n";

const RMCP_PRELUDE: &str = "use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ErrorData, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
struct Tools;
#[tool_handler]
impl ServerHandler for Tools {}
";

fn serve_declared(tools: &str) -> String {
    format!(r#"Server::new("many", "1.0.0").with_tools({tools}).serve_stdio().await?;"#)
}

fn body(index: usize, edits: usize) -> String {
    let added = "    let size = size + 1;\n".repeat(edits);
    format!(
        "    let text = if exact {{ query }} else {{ query.to_lowercase() }};
{added}    Ok(Json(Report {{ text, size: size + {index} }}))"
    )
}

fn declared(index: usize, receiver: &str, body: &str) -> String {
    format!(
        r#"/// Makes report {index}.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 8_000))]
async fn tool_{index}({receiver}
    /// What to look for.
    #[bounds(min_len = 1, max_len = 100)]
    query: String,
    /// How much to report.
    #[bounds(min = 1, max = 50)]
    size: u32,
    /// Whether letter case matters.
    exact: bool,
) -> Result<Json<Report>, Failure> {{
{body}
}}
"#
    )
}

fn parameters(index: usize) -> String {
    format!(
        "#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments{index} {{
    /// What to look for.
    #[schemars(length(min = 1, max = 100))]
    query: String,
    /// How much to report.
    #[schemars(range(min = 1, max = 50))]
    size: u32,
    /// Whether letter case matters.
    exact: bool,
}}
"
    )
}

fn plain(index: usize, body: &str) -> String {
    format!(
        "/// Makes report {index}.
#[tool(annotations(read_only_hint = true))]
async fn tool_{index}(
    &self,
    Parameters(Arguments{index} {{ query, size, exact }}): Parameters<Arguments{index}>,
) -> Result<Json<Report>, ErrorData> {{
{body}
}}
"
    )
}
