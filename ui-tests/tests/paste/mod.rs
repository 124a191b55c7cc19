//! The promise of the checklist: one `cargo check` lists all that is wrong, once each and in source
//! order, and doing what the help lines say gives a tool that compiles.

mod edit;
mod generate;

use crate::scratch::{Scratch, assert_clean};

#[test]
fn pasting_the_help_lines_gives_tools_that_compile() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let draft = generate::draft(seed, 120);
    let scratch = Scratch::new("paste", 2024);
    let errors = scratch.run("check", &draft.source);

    assert!(draft.faults.len() > 500);
    for (index, (start, words)) in draft.faults.iter().enumerate() {
        let line = draft.source[..*start].lines().count();
        let error = errors.get(index).unwrap_or_else(|| panic!("no {words:?} at line {line}"));
        let is_expected = error.span.start == *start && error.message.contains(words);
        assert!(is_expected, "expected {words:?} at line {line}, got\n{}", error.rendered);
    }
    assert_clean(&errors[draft.faults.len()..]);

    assert_clean(&scratch.run("check", &edit::apply(&draft.source, &errors)));
}

#[test]
fn pasting_the_help_line_of_a_warning_ends_it() {
    let source = r#"
        use failure_first::{prelude::*, rmcp::model::CallToolResult};
        /// A tool.
        #[failure_first_tool(effect(read_only), timeout(async, max_run = "1s"), truncate(max_bytes = 512))]
        pub fn tool() -> Result<Json<CallToolResult>, String> { todo!() }"#;
    let scratch = Scratch::new("warnings", 2024);
    let warnings = scratch.run("check", source);
    assert_eq!(warnings.len(), 2, "{warnings:#?}");
    assert!(warnings.iter().all(|warning| warning.rendered.starts_with("warning: ")));
    assert_clean(&scratch.run("check", &edit::apply(source, &warnings)));
}

#[test]
fn text_and_media_that_are_written_from_the_help_lines_are_plain() {
    let source = r#"
        use failure_first::prelude::*;
        #[failure_first_tool]
        pub async fn text() -> Result<String, Failure> { todo!() }
        #[failure_first_tool]
        pub async fn image() -> Media { todo!() }
        #[failure_first_tool]
        pub async fn number() -> u8 { todo!() }
        pub struct Studio;
        #[toolbox(timeout(cancel, after = "1s"), truncate(max_bytes = 512))]
        impl Studio {
            #[failure_first_tool]
            async fn pair() -> (Text, Media) { todo!() }
            #[failure_first_tool(effect(read_only))]
            async fn warned() -> Media { todo!() }
        }"#;
    let scratch = Scratch::new("plain", 2024);
    let pasted = edit::apply(source, &scratch.run("check", source));
    assert_eq!(pasted.matches("plain").count(), 4, "{pasted}");
    assert_clean(&scratch.run("check", &pasted));
}
