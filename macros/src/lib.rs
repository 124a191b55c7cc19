//! The macros of `failure-first`, which re-exports and documents them.
//!
//! `expand` takes the input of each macro through three stages:
//!
//! 1. `syntax` splits the tokens into entries and signatures, and accepts nearly anything.
//! 2. `check` builds a model of the declaration. It records each error on the `checklist`, and goes
//!    on with a placeholder.
//! 3. `emit` turns the model into constants and a thin adapter, and cannot fail.

mod check;
mod checklist;
mod emit;
mod expand;
mod syntax;

#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

/// Declares a function, or a method in a [`#[toolbox]`](macro@toolbox), as an MCP tool.
///
/// Start with the bare attribute: one `cargo check` lists all that is missing, each with a line to
/// paste. The function stays an ordinary function, `async` or not.
///
/// ```
/// use failure_first::prelude::*;
///
/// /// Splits a text into words.
/// #[failure_first_tool(
///     effect(read_only),
///     timeout(cancel, after = "2s"),
///     truncate(max_items = 50, max_bytes = 8_000),
/// )]
/// async fn words(
///     /// The text.
///     #[bounds(min_len = 1, max_len = 10_000)]
///     text: &str,
///     /// Leave out words with fewer bytes.
///     #[bounds(min = 1, max = 20, default = 1)]
///     shortest: usize,
/// ) -> Vec<String> {
///     text.split_whitespace().filter(|word| word.len() >= shortest).map(Into::into).collect()
/// }
///
/// Server::new("text", "1.0.0").with_tools(tools![words]).check()?;
/// # Ok::<(), failure_first::Error>(())
/// ```
///
/// # Required
///
/// The tool and each parameter need a doc comment, and the attribute needs three keys.
///
/// | Key | Forms |
/// |---|---|
/// | `effect(..)` | `read_only`, `additive` or `destructive`; then optional `idempotent`, `closed_world` |
/// | `timeout(..)` | `cancel, after = "2s"` stops the work; `continue, after = "2s", max_run = "10m"` lets it go on as a task; `async, max_run = "1h"` starts it as a task |
/// | `truncate(..)` | `max_bytes` (512 or more), and for a list `max_items`. Optional: `default_items`; `keep` (`head`, `tail` or `ends`); `paging` (`offset`, `cursor` or `none`); `store`, the size of the largest result that is kept for `read_result` when its reply is cut |
///
/// A duration is a whole number and `ms`, `s`, `m` or `h`, or a constant `Duration`. A count may be
/// a constant expression.
///
/// With `truncate(max_bytes = 8_000, store = 5_000_000)`, what is cut is not lost. The reply has a
/// `result_id`, and the server lists `read_result`, with which a model pages through the whole
/// result or searches it. The function does not run again, so this suits a tool that writes.
///
/// # Optional
///
/// | Key | Meaning |
/// |---|---|
/// | `name = ".."`, `title = ".."` | the name for models, and one for people |
/// | `description = ".."` | the tool's text, in place of the doc comment |
/// | `errors(rejected, remedy = "..")` | gives errors without a class this one, or `not_found`, `denied` or `unavailable`, and shows their text. `errors(internal)` keeps it for the log |
/// | `plain` | sends text and media as they are: a few status lines, an empty line, the text, and no JSON. Media without it gets a warning, unless it says `plain = false` |
/// | `returns = ".."`, `next = ".."` | what the reply holds, and what to call afterwards |
/// | `rename_all = "camelCase"` | names the parameters by one of serde's rules |
/// | `text(min_len = 1, max_len = 200)` | the lengths of each text parameter that has none |
/// | `strict` | refuse the slips that would be repaired, such as `"5"` for `5` |
/// | `max_running = N` | calls at a time |
/// | `rate(calls = N, per = "1m")` | calls in a period; with `by = caller`, of each caller |
/// | `breaker(failures = N, cooldown = "30s")` | pause after failures in a row; `hide` also unlists the tool, and `by = caller` counts for each caller |
/// | `meta = ..`, `icons = ..` | as in rmcp's `#[tool]` |
/// | `crate = path` | where `failure_first` is, if the dependency is renamed |
///
/// # Parameters
///
/// A parameter is an owned type, `&T` or `Option<&T>`. Its `#[bounds(..)]` follow from the type,
/// whatever alias, `Option`, `Box` or `Arc` is around it.
///
/// | Type | Keys |
/// |---|---|
/// | numbers | `min`, `max` |
/// | text and paths | `min_len`, `max_len`, in characters; optional `pattern = ".."` |
/// | lists, sets and maps | `min_items`, `max_items`; `each(..)` and `keys(..)` for parts that need bounds |
/// | `bool`, a [`ToolInput`] of your own | none |
/// | any other `Deserialize + JsonSchema` type | `max_bytes` |
///
/// Any may add `default = ..`, `example = ..` and `secret` (never echoed or logged), and text may
/// add `or_integer`. A parameter is required unless it is an `Option` or has a default. It takes
/// serde's `rename`, `alias`, `default` and `flatten`; rmcp's `Parameters<T>` is a flattened `T`.
/// The server supplies a `Context`, a `Window`, and rmcp's `RequestContext` or `Extension<T>`.
///
/// # Return type
///
/// `Vec<T>`, `Page`, `Lazy`, `String`, `&str`, `Text`, `Json<T>`, `Batch`, `Media`, `Link`,
/// `(Text, Media)`, a number, `bool` or `()`; rmcp's `Json<T>`, `CallToolResult` or `ContentBlock`;
/// or a `Result` of one.
/// The error converts into `Failure` or `Box<dyn Error>`; under `errors(..)`, `Display` is enough.
#[proc_macro_attribute]
pub fn failure_first_tool(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::tool(arguments.into(), item.into()).into()
}

/// Collects the tools of an `impl` block, which share the value between their calls.
///
/// It adds `fn tools(impl Into<Arc<Self>>) -> ToolSet`. A tool takes `&self`, `self: Arc<Self>` or
/// no receiver, and the type must be `Send + Sync + 'static`.
///
/// ```
/// use std::sync::atomic::{AtomicU64, Ordering};
///
/// use failure_first::prelude::*;
///
/// #[derive(Default)]
/// struct Tickets(AtomicU64);
///
/// #[toolbox]
/// impl Tickets {
///     /// Draws the next number.
///     #[failure_first_tool(
///         effect(additive),
///         timeout(cancel, after = "1s"),
///         truncate(max_bytes = 512),
///     )]
///     async fn draw(&self) -> u64 {
///         self.0.fetch_add(1, Ordering::Relaxed)
///     }
/// }
///
/// assert!(Tickets::tools(Tickets::default()).names().eq(["draw"]));
/// ```
///
/// `timeout(..)`, `truncate(..)`, `errors(..)`, `plain`, `rename_all` and `text(..)` hold for all the
/// tools. A tool's own keys win one by one, and a key that does not apply to a tool is passed over.
/// `effect` is never inherited.
///
/// The block may be generic. What depends on a generic parameter is checked by `cargo build`, for
/// each type that is used, and not by `cargo check`.
///
/// `collector = more_tools` names the function otherwise, for a second block of the same type.
/// `crate = path` says where `failure_first` is, for all the tools.
#[proc_macro_attribute]
pub fn toolbox(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::toolbox(arguments.into(), item.into()).into()
}

/// Makes a struct, an enum or a newtype a parameter type.
///
/// Each field needs what a parameter of a [tool](macro@failure_first_tool) needs: a doc comment,
/// and the `#[bounds(..)]` of its type. The field of a newtype needs only the bounds. The type may
/// be generic and may hold itself, but cannot borrow.
///
/// ```
/// use failure_first::prelude::*;
///
/// #[derive(ToolInput)]
/// struct Label(#[bounds(min_len = 1, max_len = 40)] String);
///
/// #[derive(ToolInput)]
/// #[serde(rename_all = "camelCase")]
/// struct Filter {
///     /// Labels that must all be there.
///     #[bounds(min_items = 1, max_items = 10)]
///     with_labels: Vec<Label>,
///     /// Whether closed tickets count.
///     #[bounds(default = false)]
///     include_closed: bool,
/// }
/// ```
///
/// The JSON is laid out as serde would, but the type needs no `Deserialize`.
///
/// | Attribute | Keys |
/// |---|---|
/// | `#[serde(..)]` | `rename`, `rename_all`, `rename_all_fields`, `alias`, `default`, `flatten`, `skip`, `tag`, `content`, `untagged`, `transparent`, `deserialize_with`, `with`, `from`, `try_from`. Any other that changes how a value is read is an error |
/// | `#[schemars(..)]` | `description` stands for the doc comment; `range`, `length`, `regex` and `inner` for bounds that are not written |
/// | `#[tool_input(..)]` | `text(min_len = .., max_len = ..)` bounds each text that has no lengths; `crate = path` says where `failure_first` is |
#[proc_macro_derive(ToolInput, attributes(bounds, schemars, serde, tool_input))]
pub fn derive_tool_input(item: TokenStream) -> TokenStream {
    expand::tool_input(item.into()).into()
}

/// Gives each variant of an error type a class and a remedy, and converts it into a `Failure`.
///
/// ```
/// use failure_first::prelude::*;
///
/// #[derive(ToolFailure)]
/// enum RuleError {
///     #[failure(not_found, cause = "there is no rule {0:?}", remedy = "List the rules first.")]
///     Missing(String),
///     #[failure(internal, cause = "page {page} of the index is corrupt")]
///     Corrupt { page: u32 },
/// }
///
/// assert_eq!(
///     Failure::from(RuleError::Missing("naming".into())).to_string(),
///     r#"EXEC_NOT_FOUND: there is no rule "naming". List the rules first."#,
/// );
/// ```
///
/// | Key of `#[failure(..)]` | Meaning |
/// |---|---|
/// | `not_found`, `denied`, `rejected`, `unavailable` | the class; exactly one of these or the next three |
/// | `invalid, field = ".."` | an argument breaks a rule that bounds cannot state |
/// | `internal` | the model gets an incident id, the log gets the cause. Takes no remedy |
/// | `transparent` | the class, cause and remedy of its one field: a `ToolFailure`, a `Failure`, or an error as `?` classes it. Takes no other key |
/// | `remedy = ".."` | what the caller should do next; required |
/// | `cause = ".."` | what went wrong. For a type that implements `Error`, the default is its `Display` |
///
/// The texts show fields as `format!` does. A struct has the attribute on itself. The type may
/// also derive `thiserror::Error`, but cannot be generic. If it implements `Error` some other way
/// and gives every cause itself, add `#[tool_failure(error)]`. `#[tool_failure(crate = path)]`
/// says where `failure_first` is.
#[proc_macro_derive(ToolFailure, attributes(failure, tool_failure))]
pub fn derive_tool_failure(item: TokenStream) -> TokenStream {
    expand::tool_failure(item.into()).into()
}

/// The implementation of `tools![..]`.
#[doc(hidden)]
#[proc_macro]
pub fn tool_set(input: TokenStream) -> TokenStream {
    expand::tool_set(input.into()).into()
}

/// Lets the runtime class an error type of another crate, as the derive of `ToolFailure` would.
#[doc(hidden)]
#[proc_macro]
pub fn register_classifier(classifier: TokenStream) -> TokenStream {
    expand::register_classifier(&classifier.into()).into()
}
