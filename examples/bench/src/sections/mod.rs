//! The parts of the benchmark. Each prints its figures and their ratios.

mod arguments;
mod calls;
mod footprint;
mod output;
mod rebuild;
mod rules;
mod soak;
pub mod tokens;

use crate::rounds::Effort;

pub struct Section {
    pub name: &'static str,
    pub run: fn(Effort) -> anyhow::Result<()>,
    pub needs: Needs,
}

/// What a section asks of the program that runs it. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    /// It counts, and gives the same figures anywhere.
    Nothing,
    /// It times other programs.
    Linux,
    /// It times code of this program.
    ReleaseBuild,
}

pub const SECTIONS: &[Section] = &[
    Section { name: "tokens", run: tokens::run, needs: Needs::Nothing },
    Section { name: "stdio", run: calls::over_stdio, needs: Needs::ReleaseBuild },
    Section { name: "http", run: calls::over_http, needs: Needs::ReleaseBuild },
    Section { name: "arguments", run: arguments::run, needs: Needs::ReleaseBuild },
    Section { name: "output", run: output::run, needs: Needs::ReleaseBuild },
    Section { name: "rebuild", run: rebuild::run, needs: Needs::Linux },
    Section { name: "footprint", run: footprint::run, needs: Needs::Linux },
    Section { name: "soak", run: soak::run, needs: Needs::ReleaseBuild },
    Section { name: "rules-search", run: rules::run, needs: Needs::ReleaseBuild },
];
