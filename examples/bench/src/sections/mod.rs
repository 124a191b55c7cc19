//! The parts of the benchmark. Each prints its figures, and then its verdicts.

mod arguments;
mod calls;
mod output;
mod rebuild;
mod rules;
mod soak;

use crate::rounds::Effort;

pub struct Section {
    pub name: &'static str,
    pub run: fn(Effort) -> anyhow::Result<()>,
}

pub const SECTIONS: &[Section] = &[
    Section { name: "stdio", run: calls::over_stdio },
    Section { name: "http", run: calls::over_http },
    Section { name: "arguments", run: arguments::run },
    Section { name: "output", run: output::run },
    Section { name: "rebuild", run: rebuild::run },
    Section { name: "soak", run: soak::run },
    Section { name: "rules-search", run: rules::run },
];
