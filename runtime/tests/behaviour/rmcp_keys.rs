//! The keys that a tool shares with rmcp's `#[tool]`, and a block that has tools of both kinds.

use failure_first::prelude::*;
use failure_first::testing::Client;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::{Icon, MetaObject};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use serde_json::{Value, json};

use crate::session::{Session, server};

const GUIDE: &str = "Searches.\n\n# Examples\nis:open";

#[derive(Clone)]
struct Mixed;

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = 512))]
#[tool_router]
impl Mixed {
    fn meta() -> MetaObject {
        serde_json::from_value(json!({"ui": {"height": 3}, "failure-first/contract": 1})).unwrap()
    }

    /// For Rust programmers.
    #[failure_first_tool(
        effect(read_only),
        description = GUIDE,
        meta = Self::meta(),
        icons = vec![Icon::new("https://example.com/a.png")],
    )]
    async fn search(&self) -> String {
        "ours".into()
    }

    #[failure_first_tool(effect(read_only), description = concat!("Has no ", "doc comment."))]
    async fn bare(&self) {}

    #[tool(description = "Has not moved yet.")]
    async fn old(&self) -> String {
        "rmcp's".into()
    }
}

#[tool_handler]
impl ServerHandler for Mixed {}

/// The same, with the attributes in the other order.
struct Reversed;

#[tool_router]
#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = 512))]
impl Reversed {
    #[failure_first_tool(effect(read_only), description = "Searches.")]
    async fn search(
        &self,
        /// What to say.
        #[bounds(min_len = 1, max_len = 9, default = "ours")]
        word: String,
    ) -> String {
        word
    }

    #[tool(description = "Has not moved yet.")]
    async fn old(&self) -> String {
        "rmcp's".into()
    }
}

#[tool_handler]
impl ServerHandler for Reversed {}

fn assert_has_meta_and_icons(tool: &Value) {
    assert_eq!(tool["icons"], json!([{"src": "https://example.com/a.png"}]));
    assert_eq!(tool["_meta"]["ui"], json!({"height": 3}));
    assert_eq!(tool["_meta"]["failure-first/contract"]["effect"], "read_only");
}

#[tokio::test]
async fn a_description_is_shown_whole_in_place_of_the_doc_comment() {
    let session = Session::of(Mixed::tools(Mixed)).await;
    for (tool, text) in [("search", GUIDE), ("bare", "Has no doc comment.")] {
        let listed = session.listed(tool).await;
        let description = listed["description"].as_str().unwrap();
        let added = description.strip_prefix(text).unwrap_or_else(|| panic!("{description}"));
        assert!(added[1..].starts_with("Returns up to"), "{description}");
    }
}

#[tokio::test]
async fn meta_and_icons_reach_the_list_however_the_tool_is_served() {
    let alone = Session::of(Mixed::tools(Mixed)).await;
    assert_has_meta_and_icons(&alone.listed("search").await);
    assert_eq!(alone.listed("bare").await.get("icons"), None);

    let wrapping = Session::with(server(Mixed::tools(Mixed)).wrapping(Mixed)).await;
    assert_has_meta_and_icons(&wrapping.listed("search").await);

    let mut router = ToolRouter::<Mixed>::new();
    Mixed::tools(Mixed).merge_into(&mut router).unwrap();
    assert_has_meta_and_icons(&json!(router.get("search")));
}

#[tokio::test]
async fn the_tools_of_one_block_can_move_one_at_a_time() {
    let mixed = server(Mixed::tools(Mixed)).wrapping(Mixed);
    let reversed = server(Reversed::tools(Reversed)).wrapping(Reversed);
    for server in [mixed, reversed] {
        let client = Client::connect(server).await.unwrap();
        assert_eq!(client.call("search", json!({})).await.json()["text"], "ours");
        assert_eq!(client.call("old", json!({})).await.text(), "rmcp's");
    }
}
