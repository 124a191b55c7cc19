//! An MCP server in `sh`, which can misbehave in ways that no SDK allows.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Sources the test's handlers, which answer with `result JSON` or `error JSON`. The client writes
/// `id` before any parameter, so the first one in a line is the request's.
const SERVER: &str = r#"
cd "$(dirname "$0")"
result() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
error() { printf '{"jsonrpc":"2.0","id":%s,"error":%s}\n' "$id" "$1"; }
refuse() { result "{\"isError\":true,\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]}"; }
on_initialize() {
    result '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"sh","version":"1"}}'
}
on_list() { result "$(cat tools.json)"; }
on_call() { result '{"content":[]}'; }
. ./handlers.sh
while read -r line; do
    printf '%s\n' "$line" >> received.jsonl
    id=${line#*\"id\":}
    id=${id%%,*}
    case $line in
        *'"method":"initialize"'*) on_initialize ;;
        *'"method":"server/discover"'*) on_discover ;;
        *'"method":"tools/list"'*) on_list ;;
        *'"method":"tools/call"'*) on_call ;;
    esac
done
"#;

pub struct Scripted(TempDir);

impl Scripted {
    pub fn new(tools: Value, handlers: &str) -> Self {
        // The space checks that quotes in `--server` are honoured.
        let folder = TempDir::with_prefix("scripted server").unwrap();
        let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("server.sh", SERVER);
        write("handlers.sh", handlers);
        write("tools.json", &json!({ "tools": tools }).to_string());
        Self(folder)
    }

    pub fn command(&self) -> String {
        let script = self.0.path().join("server.sh");
        shlex::try_join(["sh", script.to_str().unwrap()]).unwrap()
    }

    /// A file that the server wrote, or nothing if it has not yet.
    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    /// The parameters of each message that the server got with this method.
    pub fn received(&self, method: &str) -> Vec<Value> {
        let lines = self.file("received.jsonl");
        let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let wanted = messages.filter(|message| message["method"] == method);
        wanted.map(|message| message["params"].clone()).collect()
    }
}
