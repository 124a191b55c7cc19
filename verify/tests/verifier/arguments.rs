//! Refusals, the names in them, and secrets.

use std::process::Command;

use base64::Engine;
use failure_first::prelude::*;
use failure_first_verify::{Class, Verdict, Verifier};
use rmcp::handler::server::common::Extension;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::{assert_says, only_finding, verifier};

#[tokio::test]
async fn a_failure_that_names_the_rust_field_and_not_the_parameter_is_found() {
    /// Counts days.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512),
        rename_all = "camelCase"
    )]
    async fn span(
        /// The first.
        #[bounds(min = 1, max = 365)]
        first_day: u32,
        /// The last.
        #[bounds(min = 1, max = 365)]
        last_day: u32,
    ) -> Result<u32, Failure> {
        let early = || Failure::invalid("last_day", "it is before the first", "Swap them.");
        last_day.checked_sub(first_day).ok_or_else(early)
    }

    let finding = only_finding(&verifier(tools![span]).run().await, "arguments", "unknown_field");
    assert_eq!(finding["call"], json!({"firstDay": 2, "lastDay": 1}));
    assert_says(&finding["cause"], "'last_day', which is no parameter; they are firstDay, lastDay");
}

#[tokio::test]
async fn a_bound_past_the_servers_own_limit_is_found() {
    /// Saves a note.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn save(
        /// The note.
        #[bounds(min_len = 1, max_len = 5_000)]
        text: String,
    ) -> usize {
        text.len()
    }

    let server = Server::new("notes", "1").with_tools(tools![save]).with_max_argument_bytes(1_000);
    let report = Verifier::new(server).run().await;
    let finding = only_finding(&report, "arguments", "unreachable_bound");
    assert_eq!(finding["call"], json!({"text": "a".repeat(5_000)}));
    assert!(report.to_string().contains("aaaaaaaa[...5000 characters in all]"), "{report}");
}

#[tokio::test]
async fn a_type_that_panics_on_a_value_instead_of_refusing_it_is_found() {
    #[derive(schemars::JsonSchema)]
    struct Port(u16);

    impl<'de> Deserialize<'de> for Port {
        fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
            let port = u64::deserialize(json)?;
            assert!(port != 65_535, "a reserved port");
            Ok(Self(port as u16))
        }
    }

    /// Opens a port.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn open(
        /// The port.
        #[bounds(max_bytes = 20)]
        port: Port,
    ) -> u16 {
        unreachable!("it writes, and has no example for {}", port.0)
    }

    let finding = only_finding(&verifier(tools![open]).run().await, "execution", "internal_error");
    assert_eq!(finding["call"], json!({"port": 65_535}));
    assert_says(&finding["cause"], "arguments.rs");
}

#[tokio::test]
async fn an_invalid_call_that_ends_in_a_panic_is_found() {
    fn upper<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
        let text = String::deserialize(json)?;
        assert!(text != "a", "too plain");
        Ok(text.to_uppercase())
    }

    /// Files a code.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn file(
        /// The code.
        #[bounds(min_len = 1, max_len = 5)]
        #[serde(deserialize_with = "upper")]
        code: String,
    ) -> String {
        code
    }

    let report = verifier(tools![file]).run().await;
    let cell = &report.to_json()["tools"][0]["arguments"];
    assert_eq!(cell["findings"][0]["rule"], "not_refused", "{report}");
    assert_says(&cell["findings"][0]["cause"], "an invalid 'no_such_key' gave EXEC_INTERNAL");
}

/// Leaks its token in the way that it was made for.
struct Leak(fn(&str) -> String);

#[toolbox(timeout(cancel, after = "1h"), truncate(max_bytes = 2_000))]
impl Leak {
    /// Signs in.
    #[failure_first_tool(effect(read_only))]
    async fn sign_in(
        &self,
        /// The token.
        #[bounds(min_len = 12, max_len = 100, secret)]
        token: String,
        /// Whether to say more.
        #[bounds(default = false)]
        verbose: bool,
    ) -> String {
        if verbose { self.0(&token) } else { "signed in".to_owned() }
    }
}

#[tokio::test]
async fn a_secret_is_found_in_each_form_and_the_report_does_not_show_it() {
    let base64 =
        |token: &str| base64::engine::general_purpose::STANDARD.encode(format!("user:{token}"));
    let logged = |token: &str| {
        tracing::debug!(token, "signing in");
        String::new()
    };
    let leaks = [
        (Leak(|token| format!("as {token}")), "the reply shows a secret argument"),
        (Leak(str::to_uppercase), "the reply shows a secret argument"),
        (Leak(base64), "the reply shows a secret argument, in base64"),
        (
            Leak(|token| token.chars().take(10).collect()),
            "the reply shows a secret argument, in part",
        ),
        (Leak(logged), "the log shows a secret argument"),
    ];
    for (leak, cause) in leaks {
        let report = verifier(Leak::tools(leak)).run().await;
        let rule = if cause.starts_with("the log") { "secret_logged" } else { "secret_shown" };
        let finding = only_finding(&report, "arguments", rule);
        assert_eq!(finding["cause"], cause);
        assert_eq!(finding["call"], json!({"token": "[secret of length 12]", "verbose": true}));
    }

    let example = json!({"token": "correct-horse-battery", "verbose": true});
    let report = verifier(Leak::tools(Leak(str::to_owned))).example("sign_in", example).run().await;
    only_finding(&report, "arguments", "secret_shown");
    assert!(!format!("{report} {}", report.to_json()).contains("horse"), "{report}");
}

#[tokio::test]
async fn the_last_four_characters_of_a_secret_are_no_leak() {
    let last_four = |token: &str| token.chars().rev().take(4).collect();
    let report = verifier(Leak::tools(Leak(last_four))).run().await;
    assert!(report.is_complete(), "{report}");
}

#[tokio::test]
async fn a_token_from_a_header_is_a_secret_too() {
    /// Fetches the profile.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn profile(Extension(request): Extension<http::request::Parts>) -> Result<(), Failure> {
        let cause = format!("{:?} has expired", request.headers["authorization"]);
        Err(Failure::rejected(cause, "Sign in again."))
    }

    let report =
        verifier(tools![profile]).header("Authorization", "Bearer tok-8812-abcd").run().await;
    let finding = only_finding(&report, "arguments", "secret_shown");
    assert_eq!(finding["cause"], "the reply shows the header authorization");
    assert!(!format!("{report} {}", report.to_json()).contains("8812"), "{report}");
}

#[tokio::test]
async fn a_secret_that_was_never_followed_into_a_body_is_untested() {
    /// Sets the password.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn set_password(
        /// The new one.
        #[bounds(min_len = 1, max_len = 100, secret)]
        password: String,
    ) -> usize {
        password.len()
    }

    let verdict =
        async |verifier: Verifier| verifier.run().await.verdict("set_password", Class::Arguments);
    let with = |password| {
        verifier(tools![set_password]).example("set_password", json!({"password": password}))
    };
    assert_eq!(verdict(verifier(tools![set_password])).await, Some(Verdict::Untested));
    assert_eq!(verdict(with("abc")).await, Some(Verdict::Untested));
    assert_eq!(verdict(with("long-enough-1")).await, Some(Verdict::Held));
}

/// The runtime takes the secrets of recent calls out of any panic, and prints it in its own way.
#[test]
fn a_failing_test_prints_its_own_panic_whole_and_none_of_a_body() {
    let test = ["--exact", "arguments::fails_after_short_secrets", "--ignored", "--nocapture"];
    let output = Command::new(std::env::current_exe().unwrap()).args(test).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.contains("a lazy quiz") && !stderr.contains("the door is stuck"), "{stderr}");
}

#[tokio::test]
#[ignore = "it is a part of the test above"]
async fn fails_after_short_secrets() {
    /// Unlocks the door.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn unlock(
        /// The code.
        #[bounds(min_len = 1, max_len = 20, secret)]
        _code: String,
    ) {
    }

    /// Opens the door.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn open_door() {
        panic!("the door is stuck");
    }

    only_finding(&verifier(tools![open_door, unlock]).run().await, "execution", "internal_error");
    panic!("a lazy quiz");
}
