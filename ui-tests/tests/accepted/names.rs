use failure_first::prelude::*;
use serde_json::json;

use super::answer;

mod rules {
    use failure_first::failure_first_tool;

    /// Says where it is.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub async fn list() -> &'static str {
        "rules"
    }
}

mod files {
    use failure_first::failure_first_tool;

    /// Says where it is.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub(super) async fn list() -> &'static str {
        "files"
    }
}

mod search {
    use failure_first::failure_first_tool;

    /// Says where it is.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub async fn search() -> &'static str {
        "inner"
    }
}

mod hidden {
    use failure_first::failure_first_tool;

    /// Says where it is.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub async fn reexported() -> &'static str {
        "hidden"
    }
}

mod imported {
    use failure_first::failure_first_tool;

    /// Says where it is.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub async fn by_use() -> &'static str {
        "imported"
    }
}

mod globbed {
    use failure_first::failure_first_tool;

    /// Says where it is.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub async fn by_glob() -> &'static str {
        "globbed"
    }
}

mod facade {
    pub use super::hidden::reexported;
}

/// Has the name of a module.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1m"), truncate(max_bytes = 512))]
async fn search() -> String {
    format!("outer {}", search::search().await)
}

/// Has the name of a crate.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "1m"), truncate(max_bytes = 512))]
async fn serde_json() -> String {
    serde_json::Value::Null.to_string()
}

#[tokio::test]
async fn a_tool_can_be_named_like_a_module_or_a_crate() {
    assert_eq!(answer(tools![search], json!({})).await, "outer inner");
    assert_eq!(answer(tools![search::search], json!({})).await, "inner");
    assert_eq!(answer(tools![serde_json], json!({})).await, "null");
}

#[tokio::test]
async fn two_modules_can_have_tools_of_one_name() {
    assert_eq!(answer(tools![rules::list], json!({})).await, "rules");
    assert_eq!(answer(tools![crate::accepted::names::files::list], json!({})).await, "files");
}

#[tokio::test]
async fn a_tool_can_be_reached_through_use_and_reexports() {
    use globbed::*;
    use imported::by_use;
    use ui_tests::weigh;

    assert_eq!(answer(tools![by_use], json!({})).await, "imported");
    assert_eq!(answer(tools![by_glob], json!({})).await, "globbed");
    assert_eq!(answer(tools![facade::reexported], json!({})).await, "hidden");
    assert!(tools![weigh, ::ui_tests::weigh,].names().eq(["weigh", "weigh"]));
}

#[test]
fn a_plain_function_with_the_name_of_a_tool_stops_the_server_from_starting() {
    fn by_use() {}
    let error = Server::new("names", "0").with_tools(tools![by_use]).check().unwrap_err();
    assert!(error.to_string().contains("`by_use` in tools![..] is not the tool"), "{error}");
}

#[expect(dead_code, unused_macros, reason = "they are here to be in the way")]
mod shadowed {
    use failure_first::{ToolFailure, ToolInput, failure_first_tool, toolbox};

    type Result<T> = std::result::Result<T, Refusal>;
    struct Option;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct Box;
    struct Vec;
    struct String;
    struct Failure;
    trait Clone {}
    trait Into {}
    trait From {}
    mod core {}
    macro_rules! format {
        () => {};
    }
    macro_rules! concat {
        () => {};
    }

    #[derive(ToolInput)]
    pub struct Flags {
        /// A value.
        #[bounds(default = true)]
        first: bool,
    }

    #[derive(ToolFailure)]
    #[failure(denied, cause = "no", remedy = "Give up.")]
    pub struct Refusal;

    /// Gives back a flag.
    ///
    /// It never fails.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    pub async fn first(
        /// A value.
        flags: Flags,
        /// A value.
        #[bounds(min_len = 1, max_len = 2, pattern = "a")]
        _text: std::option::Option<&str>,
    ) -> Result<bool> {
        Result::Ok(flags.first)
    }

    pub struct Library;

    #[toolbox]
    impl Library {
        /// Refuses.
        #[failure_first_tool(
            effect(read_only),
            timeout(cancel, after = "1m"),
            truncate(max_bytes = 512)
        )]
        async fn refuse(&self) -> Result<()> {
            Result::Err(Refusal)
        }
    }
}

#[tokio::test]
async fn the_names_of_the_prelude_can_be_shadowed() {
    assert_eq!(answer(tools![shadowed::first], json!({"flags": {}})).await, true);
    let reply = super::call(shadowed::Library::tools(shadowed::Library), json!({})).await;
    assert_eq!(reply.code(), Some("EXEC_DENIED"));
}
