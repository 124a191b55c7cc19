use failure_first::Code;
use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Plain {
    #[failure(
        not_found,
        cause = "no {type} {name:?}",
        remedy = "Send {{\"all\": true}} to list each {type}."
    )]
    Missing { r#type: &'static str, name: String },
    #[failure(invalid, field = "ids[{0}]", cause = "{1:>5.1} is too far", remedy = "Leave it out.")]
    Far(usize, f32),
    #[failure(internal)]
    Broken,
}

#[derive(Debug, thiserror::Error, ToolFailure)]
enum Derived {
    #[error("the index is locked by {0}")]
    #[failure(unavailable, remedy = "Wait for {0}.")]
    Locked(String),
    #[error(transparent)]
    #[failure(internal)]
    Format(#[from] std::fmt::Error),
}

#[derive(Debug, ToolFailure)]
#[failure(denied, remedy = "Ask the owner.")]
struct ByHand;

impl std::fmt::Display for ByHand {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("it is private")
    }
}

impl std::error::Error for ByHand {}

#[derive(Debug, ToolFailure)]
#[tool_failure(error)]
#[failure(rejected, cause = "its own cause", remedy = "Ask again.")]
struct WithCause;

impl std::fmt::Display for WithCause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("not for the model")
    }
}

impl std::error::Error for WithCause {}

#[derive(ToolFailure)]
enum Never {}

#[test]
fn a_type_that_is_no_error_shows_its_fields() {
    let missing = Failure::from(Plain::Missing { r#type: "rule", name: "a".into() });
    assert_eq!(
        missing.to_string(),
        r#"EXEC_NOT_FOUND: no rule "a". Send {"all": true} to list each rule."#
    );
    assert_eq!(Failure::from(Plain::Far(2, 1.54)).cause().trim(), "1.5 is too far");
    assert_eq!(Failure::from(Plain::Broken).code(), Code::ExecInternal);
}

#[test]
fn an_error_shows_its_display_even_when_boxed() {
    let boxed: Box<dyn std::error::Error + Send + Sync> = Derived::Locked("Ann".into()).into();
    assert_eq!(
        Failure::from(boxed).to_string(),
        "EXEC_UNAVAILABLE: the index is locked by Ann. Wait for Ann."
    );
    assert_eq!(Failure::from(Derived::from(std::fmt::Error)).code(), Code::ExecInternal);
    assert_eq!(Failure::from(ByHand).to_string(), "EXEC_DENIED: it is private. Ask the owner.");
}

#[test]
fn a_cause_takes_the_place_of_the_display() {
    assert_eq!(Failure::from(WithCause).to_string(), "EXEC_REJECTED: its own cause. Ask again.");
}

#[test]
fn a_dependency_can_derive_it_too() {
    assert_eq!(Failure::from(ui_tests::ShelfError::Full(1)).cause(), "the shelf holds 1 items");
}

#[tokio::test]
async fn a_tool_can_return_any_of_them() {
    /// Fails.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn plain() -> Result<(), Plain> {
        Err(Plain::Far(0, 0.0))
    }

    /// Fails.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn derived() -> Result<(), Derived> {
        Err(Derived::Locked("Ann".into()))
    }

    /// Succeeds.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn never() -> Result<(), Never> {
        Ok(())
    }
    let client = super::connect(tools![plain, derived, never]).await;
    for (tool, code) in
        [("plain", Some("PARAM_INVALID")), ("derived", Some("EXEC_UNAVAILABLE")), ("never", None)]
    {
        assert_eq!(client.call(tool, serde_json::Value::Null).await.code(), code);
    }
    let invalid = client.call("plain", serde_json::Value::Null).await;
    assert_eq!(invalid.failure()["faults"][0]["field"], "ids[0]");
}

#[test]
fn a_transparent_variant_needs_no_import_and_gets_no_warning() {
    #[derive(failure_first::ToolFailure)]
    enum Outer {
        #[failure(transparent)]
        Plain(Plain),
        #[failure(transparent)]
        Disk { r#source: std::io::Error },
    }

    #[derive(ToolFailure)]
    #[failure(transparent)]
    struct Wrapper(Box<Outer>);

    assert_eq!(Failure::from(Outer::Plain(Plain::Far(0, 0.0))).code(), Code::ParamInvalid);
    let disk = Outer::Disk { source: std::io::ErrorKind::NotFound.into() };
    assert_eq!(Failure::from(Wrapper(Box::new(disk))).code(), Code::ExecNotFound);
}

#[test]
fn an_error_of_a_dependency_keeps_its_class_behind_a_box() {
    let held = ui_tests::AtticError(ui_tests::ShelfError::Full(1));
    let boxed: Box<dyn std::error::Error + Send + Sync> = held.into();
    assert_eq!(Failure::from(boxed).cause(), "the shelf holds 1 items");
}
