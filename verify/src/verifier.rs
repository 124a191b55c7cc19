//! [`Verifier`], and the order in which it examines a server's tools.

use std::fmt;
use std::time::Duration;

use failure_first::__private::describe_tools;
use failure_first::{Caller, Server};
use http::{HeaderName, HeaderValue};
use serde_json::{Value, json};

use crate::checks::{Examination, Rule, Settings, Tool};
use crate::report::{Cell, Report, Row};
use crate::trial::{Harness, Identity, Log};

const WRAPPED: &str = "it is a wrapped handler's, and has no contract. Declare it with \
                       `#[failure_first_tool]`, or grade it with `failure-first audit`.";

const TURNED_AWAY: &str = "every call was turned away, so nothing is known of any body. Give the \
                           `caller`, `header` or `example` that the tools need, and start what they depend on.";

/// Calls every tool of a server, with arguments made from its contract, to see whether it keeps it.
///
/// ```
/// use failure_first::prelude::*;
/// use failure_first_verify::{Class, Verdict, Verifier};
///
/// /// Shares a sum out.
/// #[failure_first_tool(effect(read_only), timeout(cancel, after = "1m"), truncate(max_bytes = 512))]
/// async fn share(
///     /// How many people there are.
///     #[bounds(min = 0, max = 100)]
///     people: u32,
/// ) -> u32 {
///     600 / people
/// }
///
/// # #[tokio::main] async fn main() {
/// let report = Verifier::new(Server::new("sums", "1.0.0").with_tools(tools![share])).run().await;
/// assert_eq!(report.verdict("share", Class::Execution), Some(Verdict::Broken));
/// assert!(report.to_string().contains(r#"{"people":0}"#));
/// # }
/// ```
///
/// The body of a read-only tool runs some hundred times, whatever its `rate`, so give the server a
/// mock or a scratch copy of what it reads. Any other body runs only for an [`example`](Self::example).
#[must_use = "it does nothing until it is `run`"]
pub struct Verifier {
    server: Server,
    identity: Identity,
    examples: Vec<(String, Value)>,
    skipped: Vec<String>,
    allowed: Vec<(String, Rule)>,
    settings: Settings,
    problems: Vec<String>,
}

impl Verifier {
    /// A verifier for the tools of `server`, those that are disabled or on demand included.
    pub fn new(server: Server) -> Self {
        Self {
            server,
            identity: Identity::default(),
            examples: Vec::new(),
            skipped: Vec::new(),
            allowed: Vec::new(),
            settings: Settings { seed: 0, random_calls: 32, patience: Duration::from_secs(1) },
            problems: Vec::new(),
        }
    }

    /// Adds a valid call. The examples run first, in their order, and one may end in a failure.
    ///
    /// A read-only tool is also tried with values around it. A tool that writes is run on these
    /// very arguments, and at the end again several times, to be stopped midway.
    pub fn example(mut self, tool: impl Into<String>, arguments: Value) -> Self {
        let tool = tool.into();
        match arguments {
            Value::Object(_) => self.examples.push((tool, arguments)),
            Value::Null => self.examples.push((tool, json!({}))),
            _ => self
                .problems
                .push(format!("an example for `{tool}` is no object: write `json!({{..}})`")),
        }
        self
    }

    /// Says who calls, for the policy and for `Context::caller`. A confirmation counts as given.
    pub fn caller(mut self, caller: Caller) -> Self {
        self.identity.caller = Some(caller);
        self
    }

    /// Adds an HTTP header. With one, a call has the `http::request::Parts` that it has over HTTP,
    /// and is anonymous unless there is a [`caller`](Self::caller). No middleware runs.
    pub fn header(mut self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        let name = name.as_ref();
        match (HeaderName::try_from(name), HeaderValue::try_from(value.as_ref())) {
            (Ok(name), Ok(value)) => _ = self.identity.headers.append(name, value),
            (Err(_), _) => self.problems.push(
                "a header's name is not valid: give it apart from its value, without a colon or a space".into(),
            ),
            (_, Err(_)) => self.problems.push(format!(
                "the value of the header {name} is not valid: take any line break or control character out"
            )),
        }
        self
    }

    /// Adds a value that middleware would: to rmcp's extensions, and to those of any HTTP request.
    pub fn extension<T: Clone + Send + Sync + 'static>(mut self, value: T) -> Self {
        self.identity.extensions.insert(value.clone());
        self.identity.http_extensions.insert(value);
        self
    }

    /// Keeps the body of a read-only tool from running, but for an example. Its arguments are
    /// still tried.
    pub fn skip_body(mut self, tool: impl Into<String>) -> Self {
        self.skipped.push(tool.into());
        self
    }

    /// Lets a tool break a rule, such as `leaves_work`, by the name that the report gives it.
    /// If it does, its cell is untested, and never held.
    pub fn allow(mut self, tool: impl Into<String>, rule: &str) -> Self {
        match Rule::named(rule) {
            Ok(rule) => self.allowed.push((tool.into(), rule)),
            Err(names) => {
                self.problems.push(format!("there is no rule `{rule}`: name one of {names}"))
            }
        }
        self
    }

    /// Sets the seed of the random calls. The default is 0, so that every run makes the same.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets how many random calls each tool gets, after those at its bounds. The default is 32.
    pub fn random_calls(mut self, calls: usize) -> Self {
        self.settings.random_calls = calls;
        self
    }

    /// Sets how long a body may run before it meets a deadline. The default is 1 second.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.settings.patience =
            patience.clamp(Duration::from_millis(2), Duration::from_secs(86_400));
        self
    }

    /// Makes the calls, and prints the report. `cargo test` shows that if the test fails, or with
    /// `-- --nocapture`.
    ///
    /// # Panics
    ///
    /// If there is no tokio runtime.
    pub async fn run(self) -> Report {
        // The test's runtime may have one thread, or a paused clock. It stays free for any mock.
        let examined = tokio::task::spawn_blocking(move || {
            let log = Log::new();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.expect("the system gives the verifier a runtime");
            tracing::dispatcher::with_default(&log.dispatch.clone(), || {
                runtime.block_on(self.report(log))
            })
        });
        let report =
            examined.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        println!("{report}");
        report
    }

    async fn report(self, log: Log) -> Report {
        let problems = self.problems.clone();
        let mut report = Report { rows: Vec::new(), problems, seed: self.settings.seed, calls: 0 };
        match Harness::start(self.server.clone(), self.identity.clone(), log).await {
            Ok(harness) => self.examine(&harness, &mut report).await,
            Err(problem) => report.problems.push(problem),
        }
        report
    }

    async fn examine(&self, harness: &Harness, report: &mut Report) {
        let described = describe_tools(&self.server);
        let mut examinations = Vec::new();
        for tool in described.iter().filter(|tool| !tool.is_built_in) {
            let mut examination = Examination::new(Tool::new(tool, harness), self.settings);
            let name = &examination.tool.name;
            examination.is_skipped = self.skipped.contains(name);
            let allowed = self.allowed.iter().filter(|(tool, _)| tool == name);
            examination.allowed = allowed.map(|(_, rule)| *rule).collect();
            examinations.push(examination);
        }
        report.problems.extend(self.unknown_tools(&examinations));
        self.make_calls(&mut examinations, &mut report.problems).await;

        report.calls = harness.calls();
        report.rows.extend(examinations.iter().map(Examination::row));
        match harness.listed_names().await {
            Ok(mut wrapped) => {
                wrapped.retain(|name| !described.iter().any(|tool| tool.listing.name == *name));
                let untested = |_| Cell::Untested { needs: WRAPPED.into() };
                report.rows.extend(wrapped.iter().map(|name| Row::new(name, untested)));
            }
            Err(problem) => report.problems.push(problem),
        }
        if examinations.is_empty() {
            report.problems.push("the server declares no tool: add some with `with_tools`".into());
        }
        if report.is_ok()
            && examinations.iter().filter_map(Examination::got_through).max() == Some(false)
        {
            report.problems.push(TURNED_AWAY.into());
        }
    }

    /// A read-only tool is examined right after its last example, while the data is as that found it.
    /// Writes are stopped midway only once nothing is left to read.
    async fn make_calls(&self, examinations: &mut [Examination<'_>], problems: &mut Vec<String>) {
        let mut waiting: Vec<_> = examinations.iter_mut().collect();
        for (index, (name, arguments)) in self.examples.iter().enumerate() {
            let Some(place) = waiting.iter().position(|it| it.tool.name == *name) else { continue };
            if let Err(refusal) = waiting[place].run_example(arguments).await {
                problems.push(format!("an example for `{name}` is not valid: {refusal}"));
            }
            let is_last = self.examples[index + 1..].iter().all(|(later, _)| later != name);
            if is_last && waiting[place].is_free_to_run() {
                waiting.remove(place).finish().await;
            }
        }
        waiting.sort_by_key(|examination| !examination.is_free_to_run());
        for examination in waiting {
            examination.finish().await;
        }
    }

    fn unknown_tools(&self, examinations: &[Examination<'_>]) -> Vec<String> {
        let names: Vec<_> = examinations.iter().map(|it| it.tool.name.as_str()).collect();
        let named = self.examples.iter().map(|(name, _)| name).chain(&self.skipped);
        let named = named.chain(self.allowed.iter().map(|(name, _)| name));
        let unknown = named.filter(|name| !names.contains(&name.as_str()));
        unknown
            .map(|name| {
                format!("the server declares no tool `{name}`: name one of {}", names.join(", "))
            })
            .collect()
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Verifier").field("server", &self.server).finish_non_exhaustive()
    }
}
