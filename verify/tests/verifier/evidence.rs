//! What counts as tested, what a verifier is told, and the forms of its report.

use std::sync::{Arc, Mutex};

use failure_first::prelude::*;
use failure_first::{Access, Caller};
use failure_first_verify::{Class, Report, Verdict, Verifier};
use rmcp::handler::server::common::Extension;
use serde_json::{Value, json};

use crate::{assert_says, verifier};

fn row(report: &Report, tool: &str) -> [Verdict; 5] {
    let classes =
        [Class::Arguments, Class::Execution, Class::Timeout, Class::Truncation, Class::Partial];
    classes.map(|class| report.verdict(tool, class).unwrap())
}

const HELD: [Verdict; 5] =
    [Verdict::Held, Verdict::Held, Verdict::Held, Verdict::Held, Verdict::NotApplicable];
const ONLY_ARGUMENTS: [Verdict; 5] = [
    Verdict::Held,
    Verdict::Untested,
    Verdict::Untested,
    Verdict::Untested,
    Verdict::NotApplicable,
];

/// Greets the tenant.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1h"), truncate(max_bytes = 512))]
async fn greet(context: Context) -> Result<String, Failure> {
    let request = context.request().and_then(|it| it.extensions.get::<http::request::Parts>());
    let tenant = request.and_then(|request| request.headers.get("x-tenant"));
    let tenant = tenant.ok_or_else(|| Failure::rejected("there is no tenant", "Send X-Tenant."))?;
    Ok(format!("{tenant:?}, {:?}", context.caller().id()))
}

#[tokio::test]
async fn bodies_that_all_stop_at_a_missing_header_are_untested_and_fail_the_test() {
    let report = verifier(tools![greet]).run().await;
    assert_eq!(row(&report, "greet"), ONLY_ARGUMENTS);
    assert!(!report.is_ok());
    let text = report.to_string();
    assert!(
        text.contains("there is no tenant") && text.contains("every call was turned away"),
        "{text}"
    );

    let report =
        verifier(tools![greet]).header("X-Tenant", "acme").caller(Caller::new("ada")).run().await;
    assert_eq!(row(&report, "greet"), HELD);
    assert!(report.is_complete());
    assert_says(&report.to_json()["tools"][0]["execution"]["reply"], r#"\"acme\", Some(\"ada\")"#);
}

#[tokio::test]
async fn a_tool_that_lacks_an_extension_is_untested_until_it_has_it() {
    #[derive(Clone)]
    struct Tenant(u8);

    /// Gives the tenant.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn tenant(Extension(tenant): Extension<Tenant>) -> u8 {
        tenant.0
    }

    let report = verifier(tools![tenant]).run().await;
    assert_says(&report.to_json()["tools"][0]["execution"]["needs"], "`extension`");
    assert_eq!(row(&verifier(tools![tenant]).extension(Tenant(7)).run().await, "tenant"), HELD);
}

#[tokio::test]
async fn a_tool_that_refuses_every_made_up_value_only_needs_an_example() {
    /// Checks an address.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn check(
        /// The address.
        #[bounds(min_len = 1, max_len = 50)]
        #[serde(deserialize_with = "address")]
        address: String,
    ) -> String {
        address
    }

    fn address<'de, D: serde::Deserializer<'de>>(json: D) -> Result<String, D::Error> {
        let text: String = serde::Deserialize::deserialize(json)?;
        if text.ends_with(".invalid") { Ok(text) } else { Err(serde::de::Error::custom("no host")) }
    }

    let report = verifier(tools![check]).run().await;
    assert!(report.is_ok() && row(&report, "check") == ONLY_ARGUMENTS, "{report}");
    let report =
        verifier(tools![check]).example("check", json!({"address": "a.invalid"})).run().await;
    assert!(report.is_complete(), "{report}");
}

/// Notes every call of its bodies.
#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

#[toolbox(
    timeout(cancel, after = "1h"),
    truncate(max_bytes = 512),
    text(min_len = 1, max_len = 20)
)]
impl Notes {
    /// Adds a note.
    #[failure_first_tool(effect(additive))]
    fn add(
        &self,
        /// The note.
        text: String,
        _context: Context,
    ) {
        self.0.lock().unwrap().push(text);
    }

    /// Looks for a note.
    #[failure_first_tool(
        effect(read_only),
        rate(calls = 1, per = "1h"),
        breaker(failures = 1, cooldown = "1h")
    )]
    async fn find(
        &self,
        /// The note.
        text: String,
    ) -> Result<usize, Failure> {
        let place = self.0.lock().unwrap().iter().position(|note| *note == text);
        place.ok_or_else(|| Failure::not_found("there is no such note", "Add it."))
    }
}

#[tokio::test]
async fn a_body_that_writes_runs_only_for_an_example() {
    let notes = Arc::new(Notes::default());
    let report = verifier(Notes::tools(notes.clone())).run().await;
    assert_eq!(*notes.0.lock().unwrap(), [""; 0]);
    assert_eq!([row(&report, "add"), row(&report, "find")], [ONLY_ARGUMENTS; 2]);
    assert!(report.is_ok() && !report.is_complete(), "{report}");

    let example = json!({"text": "buy milk"});
    let verifier = verifier(Notes::tools(notes.clone())).example("add", example.clone());
    let report = verifier.example("find", example).run().await;
    assert!(report.is_complete(), "{report}");
    let mut written = notes.0.lock().unwrap().clone();
    written.dedup();
    assert_eq!(written, ["buy milk"]);
}

#[tokio::test]
async fn the_server_is_left_with_its_rate_unspent_and_its_log_its_own() {
    let server = Server::new("notes", "1").with_tools(Notes::tools(Notes::default()));
    assert!(Verifier::new(server.clone()).run().await.is_ok());
    let client = failure_first::testing::Client::connect(server).await.unwrap();
    assert_eq!(client.call("find", json!({"text": "a"})).await.code(), Some("EXEC_NOT_FOUND"));
}

#[tokio::test]
async fn a_skipped_body_does_not_run() {
    /// Asks a paid service.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn costly() {
        panic!("it ran");
    }

    let report = verifier(tools![costly]).skip_body("costly").run().await;
    assert_eq!(row(&report, "costly"), ONLY_ARGUMENTS);
}

#[tokio::test]
async fn the_policy_holds_for_the_caller_and_a_confirmation_is_given() {
    let tools = Notes::tools(Notes::default()).on_demand("notes", "Keeps notes.");
    let server = Server::new("notes", "1").with_tools(tools).with_policy(|caller, tool| {
        if caller.has_role("editor") && tool.group() == Some("notes") {
            Access::Confirm
        } else {
            Access::Hide
        }
    });
    let with_example = || Verifier::new(server.clone()).example("add", json!({"text": "a"}));

    let report = with_example().run().await;
    assert_eq!(row(&report, "add")[..4], [Verdict::Untested; 4]);
    assert!(!report.is_ok());
    let report = with_example().caller(Caller::new("ada").with_role("editor")).run().await;
    assert!(report.is_complete(), "{report}");
}

#[tokio::test]
async fn a_wrapped_tool_has_a_row_that_is_untested() {
    struct Old;

    #[rmcp::tool_router]
    impl Old {
        #[rmcp::tool(description = "Gives the time.")]
        fn time(&self) -> String {
            unreachable!("it has no contract")
        }
    }

    #[rmcp::tool_handler]
    impl rmcp::ServerHandler for Old {}

    let server = Server::new("notes", "1").with_tools(Notes::tools(Notes::default())).wrapping(Old);
    let report = Verifier::new(server).run().await;
    assert_eq!(row(&report, "time"), [Verdict::Untested; 5]);
}

#[tokio::test]
async fn a_mistake_in_the_test_fails_it_and_names_the_fix() {
    let notes = || verifier(Notes::tools(Notes::default()));
    let mistakes = [
        (notes().example("fnid", json!({})), "no tool `fnid`: name one of add, find"),
        (notes().allow("fnid", "too_large"), "no tool `fnid`"),
        (notes().allow("find", "large"), "no rule `large`: name one of not_refused, "),
        (notes().skip_body("fnid"), "no tool `fnid`"),
        (
            notes().example("add", json!({"text": ""})),
            "an example for `add` is not valid: PARAM_OUT_OF_RANGE",
        ),
        (notes().example("add", json!("a")), "is no object"),
        (notes().header("Authorization: Bearer x", ""), "without a colon"),
        (notes().header("Authorization", "x\n"), "line break"),
        (verifier(tools![greet, greet]), "the server does not start"),
        (verifier(tools![]), "declares no tool"),
    ];
    for (verifier, words) in mistakes {
        let report = verifier.run().await;
        assert!(!report.is_ok() && report.to_string().contains(words), "{words}: {report}");
    }
}

#[tokio::test]
async fn the_report_is_a_table_and_a_json_file() {
    /// Shares a sum out.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1h"),
        truncate(max_bytes = 512)
    )]
    async fn share(
        /// How many people there are.
        #[bounds(min = 0, max = 100)]
        people: u32,
    ) -> Result<u32, Failure> {
        600_u32.checked_div(people).ok_or_else(|| Failure::internal("no \u{1b}[31mpeople"))
    }

    let report = verifier(tools![share, greet]).seed(7).run().await;
    let text = report.to_string();
    let lines: Vec<_> = text.lines().collect();
    let table = [
        "tool   arguments   execution   timeout     truncation  partial",
        "share  held        broken      held        held        not applicable",
        "greet  held        untested    untested    untested    not applicable",
    ];
    assert_eq!(lines[..3], table);
    assert!(
        lines[4].starts_with(
            "share, execution: broken (internal_error): a valid call gave EXEC_INTERNAL: no "
        ),
        "{text}"
    );
    assert_eq!(lines[5], r#"  call:  {"people":0}"#);
    assert!(
        text.ends_with("seed 7, 4 held, 1 broken, 3 untested") && !text.contains('\u{1b}'),
        "{text}"
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("evidence/tools.json");
    report.write_json(&path).unwrap();
    let json: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(
        [&json["version"], &json["ok"], &json["seed"]],
        [&json!(1), &json!(false), &json!(7)]
    );
    assert_says(&json["tools"][0]["arguments"]["reply"], "The tool did not run");
    assert_eq!(json["tools"][0]["partial"], json!({"verdict": "not_applicable"}));
    let error = report.write_json(path.join("inside")).unwrap_err();
    assert!(error.to_string().starts_with("cannot write "), "{error}");
}
