//! How a body's errors reach the model.

use std::io;
use std::sync::Arc;

use anyhow::Context as _;
use failure_first::Code;
use failure_first::prelude::*;
use serde_json::json;

use crate::session::Session;

#[derive(Debug, thiserror::Error, ToolFailure)]
enum StoreError {
    #[error("there is no shelf {0}")]
    #[failure(not_found, remedy = "Call list_shelves; {0} is not among them.")]
    NoShelf(u8),
    #[error("the disk at /srv/hidden failed")]
    #[failure(unavailable, cause = "the store is offline", remedy = "Retry in a minute.")]
    Disk(#[source] io::Error),
    #[error("invariant hidden broke")]
    #[failure(internal)]
    Broken,
}

#[derive(ToolFailure)]
enum Plain {
    #[failure(invalid, field = "to", cause = "it is before {from}", remedy = "Swap them.")]
    Backwards { from: u8 },
}

fn fail(how: &str) -> Result<(), Failure> {
    let io = |kind| io::Error::new(kind, "at /srv/hidden");
    match how {
        "not_found" => Err(Failure::not_found("no such rule", "Call list_rules")),
        "denied" => Err(Failure::denied("it is locked", "Ask the owner.")),
        "rejected" => "x".parse::<u8>().map(drop).or_rejected("Send digits."),
        "or not found" => Err("no page 7").or_not_found("Send another."),
        "or denied" => Err("it is private").or_denied("Ask the owner."),
        "or unavailable" => {
            Err(anyhow::anyhow!("no route").context("down")).or_unavailable("Wait.")
        }
        "unavailable" => Err(Failure::unavailable("down", "Wait.")
            .retry_after(std::time::Duration::from_millis(1500))),
        "invalid" => Err(Plain::Backwards { from: 5 })?,
        "derived" => Err(StoreError::NoShelf(3))?,
        "derived in anyhow" => Err(anyhow::Error::from(StoreError::NoShelf(3)))?,
        "derived under context" => Err(StoreError::NoShelf(3)).context("hidden context")?,
        "derived in a box" => {
            Err(Box::<dyn std::error::Error + Send + Sync>::from(StoreError::NoShelf(3)))?
        }
        "derived with source" => Err(StoreError::Disk(io(io::ErrorKind::NotFound)))?,
        "derived internal" => Err(StoreError::Broken)?,
        "io missing" => Err(io(io::ErrorKind::NotFound))?,
        "io forbidden in anyhow" => Err(anyhow::Error::from(io(io::ErrorKind::PermissionDenied)))?,
        "io refused" => Err(io(io::ErrorKind::ConnectionRefused)).context("hidden context")?,
        "io other" => Err(io(io::ErrorKind::Other))?,
        "text" => Err("hidden words")?,
        "long" => Err(Failure::rejected("line\n".repeat(10_000), "")),
        _ => panic!("hidden panic"),
    }
}

macro_rules! failing {
    ($($name:ident($($effect:ident),*);)*) => {$(
        /// Fails.
        #[failure_first_tool(effect($($effect),*), timeout(cancel, after = "30s"), truncate(max_bytes = 512))]
        async fn $name(
            /// How.
            #[bounds(min_len = 1, max_len = 30)]
            how: &str,
        ) -> Result<(), Failure> {
            fail(how)
        }
    )*};
}

failing! {
    reads(read_only);
    adds(additive);
    sets(destructive, idempotent);
}

#[tokio::test]
async fn each_error_gets_its_class_and_keeps_its_internals_to_itself() {
    let session = Session::of(tools![reads]).await;
    let no_shelf = "EXEC_NOT_FOUND: there is no shelf 3";
    for (how, start, retry, is_logged) in [
        ("not_found", "EXEC_NOT_FOUND: no such rule. Call list_rules.\n", "after_fix", false),
        ("denied", "EXEC_DENIED: it is locked. Ask the owner.\n", "never", false),
        (
            "rejected",
            "EXEC_REJECTED: invalid digit found in string. Send digits.\n",
            "after_fix",
            false,
        ),
        ("or not found", "EXEC_NOT_FOUND: no page 7. Send another.\n", "after_fix", false),
        ("or denied", "EXEC_DENIED: it is private. Ask the owner.\n", "never", false),
        ("or unavailable", "EXEC_UNAVAILABLE: down: no route. Wait.\n", "later", false),
        ("unavailable", "EXEC_UNAVAILABLE: down. Wait.\n", "later", false),
        (
            "invalid",
            "PARAM_INVALID: field 'to' is invalid: it is before 5. Swap them.\n",
            "after_fix",
            false,
        ),
        (
            "derived",
            "EXEC_NOT_FOUND: there is no shelf 3. Call list_shelves; 3 is not",
            "after_fix",
            false,
        ),
        ("derived in anyhow", no_shelf, "after_fix", false),
        ("derived in a box", no_shelf, "after_fix", false),
        ("derived under context", no_shelf, "after_fix", true),
        ("derived with source", "EXEC_UNAVAILABLE: the store is offline", "later", true),
        ("derived internal", "EXEC_INTERNAL: ", "safe", true),
        ("io missing", "EXEC_NOT_FOUND: ", "after_fix", true),
        ("io forbidden in anyhow", "EXEC_DENIED: ", "never", true),
        ("io refused", "EXEC_UNAVAILABLE: ", "later", true),
        ("io other", "EXEC_INTERNAL: ", "safe", true),
        ("text", "EXEC_INTERNAL: ", "safe", true),
        ("panic", "EXEC_INTERNAL: ", "safe", true),
    ] {
        let reply = session.call("reads", json!({"how": how})).await;
        let text = reply.text();
        let failure = reply.failure();
        assert!(text.starts_with(start), "{how}: {text}");
        assert_eq!(failure["retry"], retry, "{how}");
        let incident = failure["incident"].as_str();
        assert_eq!(incident.is_some(), is_logged, "{how}");
        assert!(incident.is_none_or(|id| !id.is_empty() && text.contains(id)), "{how}: {text}");
        assert!(!format!("{text}{failure}").contains("hidden"), "{how}: {text}");
        assert!(!text.contains("did not run"), "{how}: {text}");
    }
    let reply = session.call("reads", json!({"how": "unavailable"})).await;
    assert_eq!(reply.failure()["retry_after_ms"], 1500);
}

#[tokio::test]
async fn after_a_panic_a_retry_is_safe_only_if_the_effect_says_so() {
    let session = Session::of(tools![adds, sets]).await;
    let reply = session.call("adds", json!({"how": "panic"})).await;
    assert_eq!(reply.failure()["retry"], "unsafe");
    assert!(reply.text().ends_with("check before you retry."), "{}", reply.text());
    assert_eq!(session.call("sets", json!({"how": "panic"})).await.failure()["retry"], "safe");
}

#[tokio::test]
async fn an_authors_words_are_kept_to_one_bounded_line_with_a_remedy() {
    let reply = Session::of(tools![reads]).await.call("reads", json!({"how": "long"})).await;
    assert_eq!(reply.text().lines().count(), 2);
    assert!(reply.text().len() < 800 && reply.text().contains("Tell the user"), "{}", reply.text());
}

#[derive(ToolInput)]
struct Login {
    /// The password.
    #[bounds(min_len = 8, max_len = 20, secret)]
    password: String,
}

crate::tool!(
    async fn log_in(
        /// Who.
        login: Login,
        /// A pin.
        #[bounds(min = 1000, max = 9999, default = 4321, secret)]
        pin: u16,
        context: Context,
    ) -> Result<(), Failure> {
        let password = login.password;
        context.partial(json!({"tried": password, "pin": pin}));
        if password.starts_with("right") {
            Ok(())
        } else {
            Err(Failure::denied(
                format!("{password:?} and {pin} are wrong"),
                format!("Not {password}."),
            ))
        }
    }
);

#[tokio::test]
async fn a_secret_is_never_echoed() {
    let session = Session::of(tools![log_in]).await;
    assert!(!session.listed("log_in").await.to_string().contains("4321"));
    let mismatch = Some("PARAM_TYPE_MISMATCH");
    for (sent, code) in [
        (json!({"login": {"password": "hunter\"2-swordfish"}}), Some("EXEC_DENIED")),
        (json!({"login": {"password": "right-swordfish"}}), None),
        (json!({"login": {"password": ["swordfish"]}, "pin": 43210}), mismatch),
        (json!({"login": {"password": 43210}, "pin": "swordfish"}), mismatch),
        (json!({"login": "{\"password\": \"swordfish\""}), mismatch),
    ] {
        let reply = session.call("log_in", sent).await;
        assert_eq!(reply.code(), code, "{}", reply.text());
        let shown = format!("{}{}", reply.text(), reply.failure());
        assert!(!shown.contains("swordfish") && !shown.contains("4321"), "{shown}");
    }
}

#[derive(Debug, thiserror::Error, ToolFailure)]
enum Wrapping {
    #[error(transparent)]
    #[failure(transparent)]
    Store(#[from] StoreError),
    #[error("hidden words")]
    #[failure(transparent)]
    Disk(#[from] io::Error),
    #[error(transparent)]
    #[failure(transparent)]
    Other(#[from] anyhow::Error),
    #[error("hidden words")]
    #[failure(transparent)]
    Made(Failure),
}

/// No `Error` itself, and without thiserror.
#[derive(ToolFailure)]
enum Holding {
    #[failure(transparent)]
    Plain(Plain),
    #[failure(transparent)]
    Store(Box<StoreError>),
    #[failure(transparent)]
    Disk(Arc<io::Error>),
    #[failure(transparent)]
    Any(Box<dyn std::error::Error + Send + Sync>),
    #[failure(transparent)]
    Report(Box<anyhow::Error>),
    #[failure(transparent)]
    Number { error: std::num::ParseIntError },
    #[failure(transparent)]
    Nested(Box<Holding>),
}

#[test]
fn a_transparent_variant_fails_as_what_it_holds() {
    let missing = || io::Error::new(io::ErrorKind::NotFound, "at /srv/hidden");
    let no_shelf = || StoreError::NoShelf(3);
    let in_anyhow = || anyhow::Error::from(no_shelf()).context("hidden context");
    let not_a_number = || "x".parse::<u8>().unwrap_err();
    let denied = || Failure::denied("it is locked", "Ask the owner.");
    let backwards = || Plain::Backwards { from: 5 };
    let pairs: [(Failure, Failure); 13] = [
        (Wrapping::from(no_shelf()).into(), no_shelf().into()),
        (Wrapping::from(missing()).into(), missing().into()),
        (Wrapping::from(in_anyhow()).into(), no_shelf().into()),
        (Wrapping::Made(denied()).into(), denied()),
        (anyhow::Error::from(Wrapping::from(no_shelf())).context("a").into(), no_shelf().into()),
        (anyhow::Error::from(Wrapping::Made(denied())).context("a").into(), denied()),
        (Holding::Plain(backwards()).into(), backwards().into()),
        (Holding::Store(no_shelf().into()).into(), no_shelf().into()),
        (Holding::Disk(missing().into()).into(), missing().into()),
        (Holding::Any(no_shelf().into()).into(), no_shelf().into()),
        (Holding::Report(in_anyhow().into()).into(), no_shelf().into()),
        (Holding::Number { error: not_a_number() }.into(), not_a_number().into()),
        (Holding::Nested(Holding::Disk(missing().into()).into()).into(), missing().into()),
    ];
    for (index, (outer, inner)) in pairs.iter().enumerate() {
        assert_eq!(outer.to_string(), inner.to_string(), "{index}");
        assert_eq!(outer.code() == Code::ExecInternal, index == 11, "{index}");
    }
}

#[test]
fn the_log_gets_what_a_transparent_variant_holds_even_if_its_display_leaves_that_out() {
    let disk = StoreError::Disk(io::Error::other("sector 9"));
    for failure in [
        Failure::from(Wrapping::Made(Failure::internal("sector 9"))),
        Failure::from(Holding::Store(disk.into())),
    ] {
        assert!(!failure.to_string().contains("sector 9"));
        assert!(format!("{failure:?}").contains("sector 9"), "{failure:?}");
    }
}
