//! What a tool declares. Schema, description, validation and enforcement all read this one value.

use std::time::Duration;

use crate::input::{Field, Shape};

pub struct Contract {
    pub name: &'static str,
    pub doc: &'static str,
    pub title: Option<&'static str>,
    pub returns: Option<&'static str>,
    pub next: Option<&'static str>,
    pub strict: bool,
    pub effect: Effect,
    pub idempotent: bool,
    pub closed_world: bool,
    pub timeout: Timeout,
    pub max_bytes: usize,
    pub max_items: Option<usize>,
    pub default_items: Option<usize>,
    pub keep: Keep,
    /// As declared. The method of this name gives what holds.
    pub paging: Option<Paging>,
    pub max_running: Option<usize>,
    pub rate: Option<Rate>,
    pub breaker: Option<Breaker>,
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
}

#[derive(Clone, Copy)]
pub struct Breaker {
    pub failures: usize,
    pub cooldown: Duration,
    pub hide: bool,
}

/// The return type, as far as a reply depends on it.
#[derive(Clone, Copy)]
pub struct Output {
    pub kind: OutputKind,
    /// Of an item, or of the value.
    pub schema: Option<SchemaOf>,
    /// Of a page's `meta`.
    pub meta: Option<SchemaOf>,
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
    /// The reply of a built-in tool, or a type that the checklist has refused.
    Unknown,
}

impl Output {
    pub(crate) const fn new(kind: OutputKind, schema: Option<SchemaOf>) -> Self {
        Self { kind, schema, meta: None }
    }

    pub(crate) const fn is_list(&self) -> bool {
        matches!(self.kind, OutputKind::List | OutputKind::Page)
    }
}

impl Contract {
    /// For one of the library's own tools, which answer within `after` by themselves.
    pub(crate) const fn built_in(
        name: &'static str,
        doc: &'static str,
        effect: Effect,
        after: Duration,
        parameters: &'static [Field],
    ) -> Self {
        Self {
            name,
            doc,
            title: None,
            returns: None,
            next: None,
            strict: false,
            effect,
            idempotent: true,
            closed_world: true,
            timeout: Timeout::Cancel { after },
            max_bytes: 0,
            max_items: None,
            default_items: None,
            keep: Keep::Head,
            paging: None,
            max_running: None,
            rate: None,
            breaker: None,
            parameters,
            output: Output::new(OutputKind::Unknown, None),
        }
    }

    pub(crate) const fn is_read_only(&self) -> bool {
        matches!(self.effect, Effect::ReadOnly)
    }

    pub(crate) const fn is_safe_to_repeat(&self) -> bool {
        self.is_read_only() || self.idempotent
    }

    pub(crate) const fn is_task(&self) -> bool {
        !matches!(self.timeout, Timeout::Cancel { .. })
    }

    /// How long the work may run before it is stopped.
    pub(crate) const fn time_limit(&self) -> Duration {
        match self.timeout {
            Timeout::Cancel { after } => after,
            Timeout::Continue { max_run, .. } | Timeout::Async { max_run } => max_run,
        }
    }

    pub(crate) const fn is_head_kept_text(&self) -> bool {
        matches!((self.output.kind, self.keep), (OutputKind::Text, Keep::Head))
    }

    pub(crate) const fn paging(&self) -> Paging {
        match self.paging {
            Some(paging) => paging,
            None if self.is_read_only() && (self.output.is_list() || self.is_head_kept_text()) => {
                Paging::Offset
            }
            None => Paging::None,
        }
    }

    pub(crate) const fn takes_window(&self) -> bool {
        self.takes(&Shape::Window)
    }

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
