//! A server on a scratch folder, and its client.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use failure_first::testing::{Client, Reply};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};

pub const BINARY: &str = env!("CARGO_BIN_EXE_workspace");

pub struct Session {
    pub client: Client,
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "dropping it ends the server")
    )]
    pub server: Child,
    /// A folder inside the scratch folder, so that there is an outside to protect.
    pub root: PathBuf,
    _scratch: TempDir,
}

impl Session {
    pub async fn start(flags: &[&str]) -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().join("root");
        fs::create_dir(&root).unwrap();
        let mut command = Command::new(BINARY);
        command.arg(&root).args(flags).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let output = server.stdout.take().unwrap();
        let input = server.stdin.take().unwrap();
        Self { client: Client::over(output, input).await.unwrap(), server, root, _scratch: scratch }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<std::path::Path>) {
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
    }

    pub async fn tool_names(&self) -> Vec<String> {
        let tools = self.client.tools().await;
        let mut names: Vec<_> = tools.iter().map(|tool| tool.name.to_string()).collect();
        names.sort();
        names
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.client.call(tool, arguments).await
    }

    /// The object of a call that must succeed.
    pub async fn ok(&self, tool: &str, arguments: Value) -> Value {
        let reply = self.call(tool, arguments).await;
        assert!(!reply.is_error(), "{tool}: {}", reply.text());
        reply.json().clone()
    }

    /// Makes a call that must fail with `code`, and have `words` in its text.
    pub async fn fails(&self, tool: &str, arguments: Value, code: &str, words: &str) {
        let reply = self.call(tool, arguments.clone()).await;
        let is_expected = reply.code() == Some(code) && reply.text().contains(words);
        assert!(is_expected, "{tool} {arguments}: {}", reply.text());
    }

    /// The text of every page.
    pub async fn text(&self, tool: &str, mut arguments: Value) -> String {
        let mut text = String::new();
        loop {
            let page = self.call(tool, arguments.clone()).await;
            assert!(!page.is_error(), "{tool}: {}", page.text());
            text += page.body();
            let offset = page.json().get("next_offset");
            assert_eq!(page.json()["complete"], offset.is_none());
            let Some(offset) = offset else { return text };
            arguments["offset"] = offset.clone();
        }
    }

    /// The items of every page.
    pub async fn items(&self, tool: &str, mut arguments: Value) -> Vec<Value> {
        let mut items = Vec::new();
        loop {
            let page = self.ok(tool, arguments.clone()).await;
            items.extend_from_slice(page["items"].as_array().unwrap());
            let Some(cursor) = page.get("next_cursor") else { return items };
            assert_eq!(page["complete"], false);
            arguments["cursor"] = cursor.clone();
        }
    }

    /// The `path` of the items of every page.
    pub async fn paths(&self, tool: &str, arguments: Value) -> Vec<String> {
        let items = self.items(tool, arguments).await;
        items.iter().map(|item| item["path"].as_str().unwrap().replace('\\', "/")).collect()
    }
}
