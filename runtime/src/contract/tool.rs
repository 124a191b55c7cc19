//! What a tool declares. Schema, description, validation and enforcement all read this one value.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Errors, Field, Shape};

/// The declaration of one tool, as the macro writes it out.
#[derive(Clone, Copy)]
pub struct Contract {
    pub name: &'static str,
    pub doc: &'static str,
    /// What is shown in place of `doc`, as it is.
    pub description: Option<&'static str>,
    pub title: Option<&'static str>,
    pub returns: Option<&'static str>,
    pub next: Option<&'static str>,
    pub strict: bool,
    /// The key as the tool or its toolbox has it. The method `is_plain` says whether it applies.
    pub plain: bool,
    pub effect: Effect,
    pub idempotent: bool,
    pub closed_world: bool,
    pub timeout: Timeout,
    pub max_bytes: usize,
    pub max_items: Option<usize>,
    pub default_items: Option<usize>,
    pub keep: Keep,
    /// The size of the largest result that is kept when its reply is cut.
    pub store: Option<usize>,
    /// `None` if the author did not say. The method `paging` fills in the default.
    pub paging: Option<Paging>,
    pub max_running: Option<usize>,
    pub rate: Option<Rate>,
    pub breaker: Option<Breaker>,
    pub errors: Errors,
    /// Gives the author's `_meta` for the tool list, as an object.
    pub meta: Option<fn() -> Value>,
    /// Gives the tool's icons, as the protocol writes them.
    pub icons: Option<fn() -> Value>,
    pub parameters: &'static [Field],
    pub output: Output,
}

/// What a tool does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// It changes nothing.
    ReadOnly,
    /// It adds, but never overwrites or deletes.
    Additive,
    /// It may overwrite or delete.
    Destructive,
}

#[derive(Clone, Copy)]
pub enum Timeout {
    Cancel { after: Duration },
    Continue { after: Duration, max_run: Duration },
    Async { max_run: Duration },
}

/// Which part of a long text stays.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Head,
    Tail,
    Ends,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Paging {
    None,
    Offset,
    Cursor,
}

#[derive(Clone, Copy)]
pub struct Rate {
    pub calls: usize,
    pub per: Duration,
    pub by: By,
}

#[derive(Clone, Copy)]
pub struct Breaker {
    pub failures: usize,
    pub cooldown: Duration,
    pub hide: bool,
    pub by: By,
}

/// Whose calls count together, towards a rate or a breaker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    #[default]
    All,
    Caller,
}

/// The return type, as far as a reply depends on it.
#[derive(Clone, Copy)]
pub struct Output {
    pub kind: OutputKind,
    /// The schema of one item of a list or a batch, or of a single value.
    pub schema: Option<SchemaOf>,
    /// The schema of a page's `meta`.
    pub meta: Option<SchemaOf>,
    /// Whether a text may come with a value and with media.
    pub has_attachments: bool,
}

pub(crate) type SchemaOf = fn(&mut schemars::SchemaGenerator) -> schemars::Schema;

#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    List,
    /// A list that can carry an upstream cursor.
    Page,
    Text,
    Value,
    Batch,
    Media,
    /// A finished reply, which a built-in tool passes on as it is.
    Relayed,
    /// A part of a kept result, from `read_result`.
    Excerpt,
    /// A type that the checklist has refused.
    Unknown,
}

impl Output {
    pub(crate) const fn new(kind: OutputKind, schema: Option<SchemaOf>) -> Self {
        Self { kind, schema, meta: None, has_attachments: false }
    }

    pub const fn is_list(&self) -> bool {
        matches!(self.kind, OutputKind::List | OutputKind::Page)
    }

    pub(crate) const fn is_text_or_media(&self) -> bool {
        matches!(self.kind, OutputKind::Text | OutputKind::Media)
    }
}

impl Contract {
    pub const fn is_read_only(&self) -> bool {
        matches!(self.effect, Effect::ReadOnly)
    }

    pub(crate) const fn is_safe_to_repeat(&self) -> bool {
        self.is_read_only() || self.idempotent
    }

    /// Whether a success is sent as lines and raw text, and not as a JSON object.
    pub(crate) const fn is_plain(&self) -> bool {
        self.plain && self.output.is_text_or_media()
    }

    pub const fn is_task(&self) -> bool {
        !matches!(self.timeout, Timeout::Cancel { .. })
    }

    /// How long the work may run before it is stopped.
    pub const fn time_limit(&self) -> Duration {
        match self.timeout {
            Timeout::Cancel { after } => after,
            Timeout::Continue { max_run, .. } | Timeout::Async { max_run } => max_run,
        }
    }

    /// How long a call may wait for its reply.
    pub(crate) fn longest_wait(&self) -> Duration {
        /// Clients give up after 60 seconds.
        const FOR_A_HANDLE: Duration = Duration::from_secs(50);
        match self.timeout {
            Timeout::Cancel { after } | Timeout::Continue { after, .. } => after,
            Timeout::Async { max_run } => max_run.min(FOR_A_HANDLE),
        }
    }

    pub(crate) const fn is_head_kept_text(&self) -> bool {
        matches!((self.output.kind, self.keep), (OutputKind::Text, Keep::Head))
    }

    pub const fn paging(&self) -> Paging {
        match self.paging {
            Some(paging) => paging,
            None if self.is_read_only() && (self.output.is_list() || self.is_head_kept_text()) => {
                Paging::Offset
            }
            None => Paging::None,
        }
    }

    /// Whether the body can be given an upstream's token, and can return the next.
    pub(crate) const fn can_pass_cursor(&self) -> bool {
        let is_page = matches!(self.output.kind, OutputKind::Page);
        self.takes_window() && (is_page || self.is_head_kept_text())
    }

    /// Whether the body returns one page, and another call of it gives the next.
    pub(crate) const fn pages_at_source(&self) -> bool {
        self.takes_window() && !matches!(self.paging(), Paging::None)
    }

    /// Whether it gets the parameter `limit`. A list that does not page may have one of its own.
    pub(crate) fn adds_limit(&self) -> bool {
        self.output.is_list() && (self.paging() != Paging::None || !self.declares("limit"))
    }

    pub const fn takes_window(&self) -> bool {
        self.takes(&Shape::Window)
    }

    /// Whether a parameter has the shape `injected`, which is `Context` or `Window`.
    pub(crate) const fn takes(&self, injected: &Shape) -> bool {
        let mut rest = self.parameters;
        while let [parameter, others @ ..] = rest {
            if let (Shape::Context, Shape::Context) | (Shape::Window, Shape::Window) =
                (&parameter.shape, injected)
            {
                return true;
            }
            rest = others;
        }
        false
    }
}

#[cfg(test)]
impl Contract {
    /// A read-only tool without parameters, for a unit test to vary.
    pub(crate) const fn example(kind: OutputKind) -> Self {
        Self {
            name: "example",
            doc: "Does something.",
            description: None,
            title: None,
            returns: None,
            next: None,
            strict: false,
            plain: false,
            effect: Effect::ReadOnly,
            idempotent: false,
            closed_world: false,
            timeout: Timeout::Cancel { after: Duration::from_secs(2) },
            max_bytes: 512,
            max_items: Some(10),
            default_items: None,
            keep: Keep::Head,
            store: None,
            paging: None,
            max_running: None,
            rate: None,
            breaker: None,
            errors: Errors::Undeclared,
            meta: None,
            icons: None,
            parameters: &[],
            output: Output::new(kind, None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_list_or_the_head_of_a_text_pages_by_default() {
        let text = Contract::example(OutputKind::Text);
        assert!(text.paging() == Paging::Offset);
        assert!(Contract::example(OutputKind::List).paging() == Paging::Offset);
        assert!(Contract::example(OutputKind::Value).paging() == Paging::None);
        assert!(Contract { keep: Keep::Tail, ..text }.paging() == Paging::None);
    }

    #[test]
    fn a_tool_that_writes_does_not_page() {
        let list = Contract { effect: Effect::Additive, ..Contract::example(OutputKind::List) };
        assert!(list.paging() == Paging::None);
    }
}
