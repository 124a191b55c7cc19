//! What a model gets of each shape of reply, through the clients that are in wide use.
//!
//! The rules are read from the clients' sources and bug reports. None of the clients is run here.

use failure_first::prelude::*;
use failure_first::rmcp::model::{CallToolResult, ContentBlock};
use failure_first::testing::Reply;
use serde_json::json;

use crate::session::Session;
use crate::{PNG, PNG_BASE64};

/// What a client does with a result that has `structuredContent`. Without it, each shows all blocks.
struct Rule {
    client: &'static str,
    shows_structured_content: bool,
    /// `None` where that is not known, or differs between versions.
    keeps_images: Option<bool>,
}

const RULES: [Rule; 5] = [
    Rule { client: "Claude Code", shows_structured_content: true, keeps_images: Some(true) },
    Rule { client: "Codex", shows_structured_content: true, keeps_images: Some(false) },
    Rule { client: "VS Code", shows_structured_content: true, keeps_images: Some(true) },
    Rule { client: "Gemini CLI", shows_structured_content: false, keeps_images: None },
    Rule { client: "opencode", shows_structured_content: false, keeps_images: None },
];

/// What reaches the model for certain.
struct Seen {
    text: String,
    has_image: bool,
}

impl Rule {
    fn show(&self, reply: &Reply) -> Seen {
        let result = reply.result();
        let has_image = result.content.iter().any(|block| json!(block)["data"] == PNG_BASE64);
        let Some(structured) = &result.structured_content else {
            return Seen { text: reply.text().to_owned(), has_image };
        };
        let text = if self.shows_structured_content {
            structured.to_string()
        } else {
            reply.text().to_owned()
        };
        Seen { text, has_image: has_image && self.keeps_images == Some(true) }
    }
}

const CODE: &str = "fn main() {\n    println!(\"a\\\\b\");\n}\n";

fn image() -> Media {
    Media::image(PNG, "image/png")
}

fn assembled() -> CallToolResult {
    let image = ContentBlock::image(PNG_BASE64, "image/png");
    let mut result = CallToolResult::success(vec![ContentBlock::text("needle"), image]);
    result.structured_content = Some(json!({"found": "thread"}));
    result
}

/// Declares a toolbox of read-only tools without parameters.
macro_rules! shapes {
    ($toolbox:ident, plain = $plain:tt; $($name:ident -> $output:ty = $body:expr;)*) => {
        struct $toolbox;

        #[toolbox(plain = $plain, timeout(cancel, after = "30s"), truncate(max_bytes = 1_000, max_items = 2))]
        impl $toolbox {$(
            /// Gives one shape of reply.
            #[failure_first_tool(effect(read_only))]
            async fn $name() -> $output {
                $body
            }
        )*}
    };
}

shapes! { Enveloped, plain = false;
    list -> Vec<&'static str> = vec!["needle"; 3];
    page -> Page<&'static str, &'static str> = Page::new(["needle"]).total(1).meta("thread");
    lazy -> Lazy<&'static str> = Lazy::new(std::iter::repeat("needle"));
    text -> Text = Text::new("needle ".repeat(500)).hint("thread");
    value -> Json<[&'static str; 1]> = Json(["needle"]);
    batch -> Batch<&'static str> = {
        let batch = Batch::new(["good", "bad"]);
        batch.succeed(0, "needle");
        batch.fail(1, Failure::rejected("thread", "Send a good one."));
        batch
    };
    link -> Link = Link::new("file:///needle", "thread");
    media -> Media = image().hint("needle");
    pair -> (&'static str, Media) = ("needle", image());
    result -> CallToolResult = assembled();
    failure -> Result<(), Failure> = Err(Failure::rejected("needle", "Fix it.").with_details(CODE));
}

shapes! { Plain, plain = true;
    plain_text -> &'static str = CODE;
    plain_cut -> Text = Text::new(CODE.repeat(100)).hint("thread");
    plain_link -> Link = Link::new("file:///needle", "thread");
    plain_media -> Media = image().hint("needle");
    plain_pair -> (String, Media) = (CODE.repeat(100), image());
    plain_result -> CallToolResult = assembled();
    plain_failure -> Result<String, Failure> = Err(Failure::rejected("needle", "Fix it.").with_details(CODE));
}

/// Draws in the background.
#[failure_first_tool(
    effect(read_only),
    timeout(async, max_run = "1m"),
    truncate(max_bytes = 1_000),
    plain
)]
async fn plain_task() -> (&'static str, Media) {
    (CODE, image())
}

/// Counts in the background.
#[failure_first_tool(
    effect(read_only),
    timeout(async, max_run = "1m"),
    truncate(max_bytes = 1_000)
)]
async fn task() -> Json<&'static str> {
    Json("needle")
}

/// Each tool, and what the model must be able to read in its result.
const SHAPES: [(&str, &[&str]); 20] = [
    ("list", &["needle", "TRUNCATED:", "offset=2"]),
    ("page", &["needle", "thread"]),
    ("lazy", &["needle", "TRUNCATED:", "offset=2"]),
    ("text", &["needle", "thread", "TRUNCATED:", "offset="]),
    ("value", &["needle"]),
    ("batch", &["needle", "thread", "PARTIAL:"]),
    ("link", &["file:///needle", "thread"]),
    ("media", &["needle"]),
    ("pair", &["needle"]),
    ("result", &["needle", "thread"]),
    ("failure", &["needle", CODE]),
    ("task", &["needle"]),
    ("plain_text", &[CODE]),
    ("plain_cut", &[CODE, "thread", "TRUNCATED:", "offset="]),
    ("plain_link", &["file:///needle", "thread"]),
    ("plain_media", &["needle"]),
    ("plain_pair", &[CODE, "TRUNCATED:", "offset="]),
    ("plain_result", &["needle", "thread"]),
    ("plain_failure", &["needle", CODE]),
    ("plain_task", &[CODE]),
];

async fn session() -> Session {
    Session::of(Enveloped::tools(Enveloped).and(Plain::tools(Plain)).and(tools![task, plain_task]))
        .await
}

/// The result of `tool`. If it makes a task, the model must be shown the id first.
async fn result(session: &Session, rule: &Rule, tool: &str) -> Reply {
    let reply = session.call(tool, json!({})).await;
    let Some(id) = reply.json()["task_id"].as_str() else { return reply };
    let seen = rule.show(&reply).text;
    assert!(seen.contains(id) && seen.contains("Call task_status"), "{}: {seen}", rule.client);
    session.call("task_status", json!({"task_id": id, "wait_seconds": 45})).await
}

#[tokio::test]
async fn every_client_shows_the_data_and_the_notice_of_every_shape() {
    let session = session().await;
    assert_eq!(session.names().await.len(), SHAPES.len() + ["task_status", "task_cancel"].len());
    for rule in &RULES {
        for (tool, words) in SHAPES {
            let reply = result(&session, rule, tool).await;
            let seen = rule.show(&reply).text;
            for word in words.iter().copied().chain(reply.json()["notice"].as_str()) {
                assert!(seen.contains(word), "{} hides {word:?} of {tool}: {seen}", rule.client);
            }
        }
    }
}

#[tokio::test]
async fn every_client_shows_the_image_of_a_plain_reply() {
    let session = session().await;
    for rule in &RULES {
        for tool in ["plain_media", "plain_pair", "plain_result", "plain_task"] {
            let seen = rule.show(&result(&session, rule, tool).await);
            assert!(seen.has_image, "{} drops the image of {tool}", rule.client);
        }
    }
}

/// This is why media without `plain` gets a warning.
#[tokio::test]
async fn without_plain_codex_drops_the_image_of_a_reply_that_says_it_is_complete() {
    let session = session().await;
    let [claude_code, codex, ..] = &RULES;
    for tool in ["media", "pair", "result"] {
        let reply = session.call(tool, json!({})).await;
        assert!(claude_code.show(&reply).has_image);
        let seen = codex.show(&reply);
        assert!(!seen.has_image && seen.text.contains(r#""complete":true"#), "{}", seen.text);
    }
}
