//! What the lints of rustc and clippy make of generated code.

use std::process::Command;

use crate::scratch::{Scratch, assert_clean};

const LIBRARY: &str = include_str!("../src/lib.rs");

#[test]
fn generated_code_passes_pedantic_clippy_in_both_editions() {
    let clippy = Command::new(env!("CARGO")).args(["clippy", "--version"]).output().unwrap();
    assert!(clippy.status.success(), "this test needs clippy: `rustup component add clippy`");
    for edition in [2021, 2024] {
        assert_clean(&Scratch::new("pedantic", edition).run("clippy", LIBRARY));
    }
}

/// trybuild allows `dead_code`, so its cases cannot show that the warning is on by default.
#[test]
fn a_tool_that_is_never_registered_gets_a_warning() {
    let tool = r#"
        /// Does nothing.
        #[failure_first_tool(effect(read_only), timeout(async, max_run = "1s"), truncate(max_bytes = 512))]"#;
    let source = format!(
        "use failure_first::prelude::*;
        fn read<D, E>(_: D) -> Result<bool, E> {{ Ok(true) }}
        {tool} fn registered(/** A flag. */ #[serde(deserialize_with = \"read\")] _flag: bool) {{}}
        {tool} fn forgotten() {{}}
        mod inner {{ use super::*; {tool} pub fn forgotten_in_a_module() {{}} }}
        struct Shelf;
        #[toolbox] impl Shelf {{ {tool} fn collected(&self) {{}} }}
        struct Attic;
        #[toolbox] impl Attic {{ {tool} fn forgotten_method(&self) {{}} }}
        pub fn all() -> ToolSet {{ let _ = Attic; tools![registered].and(Shelf::tools(Shelf)) }}"
    );
    let warnings = Scratch::new("unregistered", 2024).run("check", &source);
    assert!(warnings.iter().all(|it| it.rendered.starts_with("warning: ")), "{warnings:#?}");
    assert!(warnings.iter().all(|it| it.message.ends_with("never used")), "{warnings:#?}");
    let mut unused: Vec<_> = warnings.iter().map(|it| &source[it.span.clone()]).collect();
    unused.sort_unstable();
    assert_eq!(unused, ["forgotten", "forgotten_in_a_module", "forgotten_method"], "{warnings:#?}");
}
