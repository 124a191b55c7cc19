//! The tools.

mod arguments;
mod jobs;
pub mod leaks;
mod lists;
pub mod logs;
pub mod plain;
mod races;
pub mod shapes;
pub mod stored;
mod streams;
pub mod wide;

use failure_first::prelude::*;

/// The least that passes for a PNG.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0";

/// Those with `timeout(cancel)`.
pub fn cancelling() -> ToolSet {
    tools![
        jobs::brief,
        jobs::brief_alone,
        jobs::patient,
        jobs::count,
        lists::batch,
        lists::batch_blocking,
        lists::lazy,
        races::race,
        streams::shell,
        streams::noise,
        arguments::sign_in,
    ]
}

/// Those that make tasks.
pub fn continuing() -> ToolSet {
    tools![
        jobs::lasting,
        jobs::lasting_patient,
        jobs::lasting_limited,
        jobs::background,
        jobs::background_alone,
        jobs::background_limited,
        lists::batch_background,
        races::race_background,
        arguments::build,
        arguments::order,
        arguments::sign_in_background,
    ]
}
