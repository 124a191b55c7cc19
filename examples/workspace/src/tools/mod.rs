//! The tools, in one set for each kind of work.
//!
//! A tool that `--plain` changes is declared twice, in `json_tools` and in `plain_tools`. The two
//! share a struct of arguments and one function that does the work.

mod browse;
mod edit;
mod image;
mod read;
mod run;
mod search;

pub(crate) use browse::Browser;
pub(crate) use edit::Editor;
pub(crate) use image::ImageReader;
pub(crate) use read::Reader;
pub(crate) use run::Runner;
pub(crate) use search::Searcher;
