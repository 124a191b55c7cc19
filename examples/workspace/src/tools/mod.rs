//! The tools, in one set for each kind of work.

mod browse;
mod edit;
mod read;
mod run;
mod search;

pub(crate) use browse::Browser;
pub(crate) use edit::Editor;
pub(crate) use read::Reader;
pub(crate) use run::Runner;
pub(crate) use search::Searcher;
