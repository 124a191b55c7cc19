//! Errors as authors already write them: `errors(..)`, rmcp's `ErrorData`, and boxed errors.

use std::error::Error;
use std::{fmt, io};

use anyhow::Context as _;
use failure_first::prelude::*;
use rmcp::ErrorData;
use serde_json::{Value, json};

use crate::session::Session;
use crate::tool;

const INTERNAL: &str = "EXEC_INTERNAL: the tool has a fault of its own (incident";

/// An error that is no `Error`.
struct OnlyText;

impl fmt::Display for OnlyText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("only a text")
    }
}

type Boxed<T> = Result<T, Box<dyn Error>>;

struct Classed;

#[toolbox(
    timeout(cancel, after = "30s"),
    truncate(max_bytes = 2_000, max_items = 9),
    errors(rejected, remedy = "Send another.")
)]
impl Classed {
    /// Echoes its argument in an error.
    #[failure_first_tool(effect(read_only), breaker(failures = 1, cooldown = "1h"))]
    async fn text(
        /// A secret.
        #[bounds(min_len = 1, max_len = 20, secret, default = "unsaid")]
        token: String,
        /// What follows it.
        #[bounds(min_len = 0, max_len = 2_000, default = "")]
        more: String,
    ) -> Result<String, String> {
        Err(format!("no {token}{more}"))
    }

    /// Fails in the way that is named.
    #[failure_first_tool(effect(read_only))]
    async fn by(
        /// Which way.
        #[bounds(min_len = 1, max_len = 20)]
        way: &str,
    ) -> Result<(), Failure> {
        match way {
            "chain" => Err("x".parse::<u8>().context("reading the age").unwrap_err())?,
            "io" => Err(io::Error::from(io::ErrorKind::NotFound))?,
            "failure" => Err(Failure::denied("no", "Ask.")),
            "internal" => Err(Failure::internal("private")),
            "not found" => Err(ErrorData::resource_not_found("no page 7", None))?,
            "error data" => {
                let error = ErrorData::internal_error("upstream said 404", Some(json!("private")));
                Err(anyhow::Error::from(error).context("fetching"))?
            }
            "caused by" => Err(Failure::from("public").caused_by("private")),
            _ => panic!("private"),
        }
    }

    /// Fails with what has only a text.
    #[failure_first_tool(effect(read_only))]
    async fn display() -> Result<(), OnlyText> {
        Err(OnlyText)
    }

    /// Fails with a box that is not `Send`.
    #[failure_first_tool(effect(read_only))]
    async fn boxed() -> Boxed<u8> {
        Ok("x".parse()?)
    }

    /// Fails for one item.
    #[failure_first_tool(effect(additive))]
    async fn batch() -> Batch<u8> {
        Batch::run(["1", "x"], async |text| text.parse::<u8>()).await
    }

    /// Fails midway.
    #[failure_first_tool(effect(read_only))]
    async fn lazy() -> Lazy<u8> {
        Lazy::try_new([Ok(1), Err("line 2 is torn")])
    }
}

async fn first_line(session: &Session, tool: &str, arguments: Value) -> String {
    let reply = session.call(tool, arguments).await;
    assert!(reply.is_error(), "{}", reply.text());
    reply.text().lines().next().unwrap().to_owned()
}

async fn classed() -> Session {
    Session::of(Classed::tools(Classed)).await
}

#[tokio::test]
async fn an_error_without_a_class_gets_the_declared_one_and_shows_its_text() {
    let session = classed().await;
    for (tool, arguments, cause) in [
        ("by", json!({"way": "chain"}), "reading the age: invalid digit found in string"),
        ("display", json!({}), "only a text"),
        ("boxed", json!({}), "invalid digit found in string"),
    ] {
        let expected = format!("EXEC_REJECTED: {cause}. Send another.");
        assert_eq!(first_line(&session, tool, arguments).await, expected);
    }
}

#[tokio::test]
async fn that_text_is_redacted_and_bounded() {
    let session = classed().await;
    let line = first_line(&session, "text", json!({"token": "hunter2", "more": "\n!"})).await;
    assert_eq!(line, r"EXEC_REJECTED: no [secret]\n! Send another.");
    let long = first_line(&session, "text", json!({"more": "x".repeat(2_000)})).await;
    assert!(long.ends_with("x... Send another.") && long.len() < 700, "{long}");
    let reply = session.call("text", json!({"token": "hunter2", "more": "x".repeat(700)})).await;
    assert!(reply.text().ends_with(&format!("DETAILS:\nno [secret]{}", "x".repeat(700))));
}

#[tokio::test]
async fn the_callers_mistakes_open_no_breaker() {
    let session = classed().await;
    for _ in 0..3 {
        assert_eq!(session.call("text", json!({})).await.code(), Some("EXEC_REJECTED"));
    }
}

#[tokio::test]
async fn an_error_with_a_class_keeps_it_and_so_does_a_panic() {
    let session = classed().await;
    for (way, start) in [
        ("io", "EXEC_NOT_FOUND: no such file"),
        ("failure", "EXEC_DENIED: no. Ask."),
        ("not found", "EXEC_NOT_FOUND: no page 7. Check"),
        ("internal", INTERNAL),
        ("panic", INTERNAL),
    ] {
        let line = first_line(&session, "by", json!({"way": way})).await;
        assert!(line.starts_with(start) && !line.contains("private"), "{line}");
    }
}

#[tokio::test]
async fn what_is_meant_for_the_log_stays_there() {
    let session = classed().await;
    for (way, start) in [
        ("caused by", "EXEC_REJECTED: public (incident"),
        ("error data", "EXEC_REJECTED: fetching: upstream said 404 (incident"),
    ] {
        let line = first_line(&session, "by", json!({"way": way})).await;
        assert!(line.starts_with(start) && !line.contains("private"), "{line}");
    }
}

#[tokio::test]
async fn the_key_covers_the_items_of_a_batch_and_of_a_lazy_list() {
    let session = classed().await;
    let failed = json!([{
        "item": "x",
        "reason": "EXEC_REJECTED",
        "message": "invalid digit found in string",
        "fix": "Send another.",
    }]);
    assert_eq!(session.ok("batch", json!({})).await["failed"], failed);

    let page = session.ok("lazy", json!({})).await;
    assert_eq!(page["items"], json!([1]));
    assert!(page["notice"].as_str().unwrap().contains("EXEC_REJECTED: line 2 is torn"), "{page}");
}

tool! {
    async fn by_code(
        /// The code.
        #[bounds(min = -40_000, max = 0)]
        code: i32,
    ) -> Result<(), ErrorData> {
        Err(ErrorData::new(rmcp::model::ErrorCode(code), "the message", None))
    }
}

tool! {
    async fn in_chain() -> anyhow::Result<()> {
        Err(ErrorData::invalid_params("the message", None)).context("private")
    }
}

#[tokio::test]
async fn error_data_is_classed_by_its_code() {
    let session = Session::of(tools![by_code, in_chain]).await;
    for (code, start) in [
        (
            -32_602,
            "EXEC_REJECTED: the message. If the request is at fault, correct it and retry. If not, tell the user.",
        ),
        (
            -32_600,
            "EXEC_REJECTED: the message. If the request is at fault, correct it and retry. If not, tell the user.",
        ),
        (-32_002, "EXEC_NOT_FOUND: the message. Check the name or the id, then retry."),
        (-32_603, INTERNAL),
    ] {
        let line = first_line(&session, "by_code", json!({"code": code})).await;
        assert!(line.starts_with(start), "{line}");
    }
    let line = first_line(&session, "in_chain", json!({})).await;
    assert!(line.starts_with("EXEC_REJECTED: the message") && !line.contains("private"), "{line}");
}

tool! {
    async fn read_boxed(
        /// A file.
        #[bounds(min_len = 0, max_len = 99)]
        path: &str,
    ) -> Result<String, Box<dyn Error>> {
        if path.is_empty() {
            return Err("private".into());
        }
        Ok(tokio::fs::read_to_string(path).await?)
    }
}

tool! {
    with(errors(internal)) async fn display_in_private() -> Result<(), OnlyText> {
        Err(OnlyText)
    }
}

#[tokio::test]
async fn without_a_declared_class_the_text_is_for_the_log() {
    let session = Session::of(tools![read_boxed, display_in_private]).await;
    assert!(first_line(&session, "read_boxed", json!({"path": ""})).await.starts_with(INTERNAL));
    assert!(first_line(&session, "display_in_private", json!({})).await.starts_with(INTERNAL));
    let missing = session.call("read_boxed", json!({"path": "no such file"})).await;
    assert_eq!(missing.code(), Some("EXEC_NOT_FOUND"));
}

struct Holder<T>(T);

#[toolbox(timeout(cancel, after = "30s"), truncate(max_bytes = 512))]
impl<T: Copy + serde::Serialize + schemars::JsonSchema + Send + 'static> Holder<T> {
    /// Gives what it holds.
    #[failure_first_tool(effect(read_only))]
    async fn get(&self) -> Result<Json<T>, Box<dyn Error>> {
        Ok(Json(self.0))
    }
}

#[tokio::test]
async fn a_generic_tool_may_return_a_boxed_error() {
    let session = Session::of(Holder::tools(Holder(7))).await;
    assert_eq!(session.ok("get", json!({})).await["value"], 7);
}

/// Pays.
#[failure_first_tool(
    effect(additive),
    timeout(cancel, after = "30s"),
    truncate(max_bytes = 512),
    errors(unavailable, remedy = "Try again later.")
)]
async fn pay() -> Result<(), String> {
    Err("the bank answered 500".into())
}

#[tokio::test]
async fn a_write_that_is_classed_as_unavailable_may_have_landed() {
    let reply = Session::of(tools![pay]).await.call("pay", json!({})).await;
    assert_eq!(
        [&reply.failure()["code"], &reply.failure()["retry"]],
        ["EXEC_UNAVAILABLE", "unsafe"]
    );
}
