//! The checks of a declaration that the compiler runs, as `const fn`s for generated code to call.
//!
//! A macro calls each from a `const _` of its own, spanned on the author's tokens. A function that
//! finds something wrong panics, and rustc shows the panic as an error there. It stays silent if
//! what it would check has an error of its own already. A `check_*` function is about something
//! that the author wrote, and a `missing_*` function is called because something was left out.
//!
//! Every function on the way to a panic has `#[track_caller]`, or the error would show its frame.
//!
//! Every message is one literal with one `help:` line, whose code can be pasted in: `add` it,
//! `write` it in place of what is underlined, or `remove` it.

mod bound_key;
mod bounds;
mod doc;
mod duration;
mod failure;
mod flatten;
mod input;
mod level;
mod literal;
mod message;
mod missing_bounds;
mod number;
mod paging;
mod return_type;
mod text;
mod tool;
mod truncate;
mod usual;

pub use bound_key::BoundKey;
pub use bounds::{check_bound, check_level_exists, check_text_key, check_text_lengths};
pub use doc::{check_field_doc, check_tool_doc};
pub(super) use duration::is_in_range;
pub use duration::{check_duration, check_max_run};
pub use failure::{missing_cause, missing_error_flag, missing_failure};
pub use flatten::{check_unique_field_names, check_unique_names};
pub use input::{check_decodable, check_not_injected, check_tagged_newtype, missing_name};
pub use level::Step;
pub use literal::{check_default, check_example};
pub use message::error;
pub use missing_bounds::{Written, check_bounds_complete};
pub(super) use number::{clamp_to_shape, fits_shape, round_down, round_up};
pub use paging::{check_paging, check_parameter_against_paging};
pub use return_type::{ReturnType, check_error_type, check_plain, check_return_type};
pub(super) use text::equal;
pub use tool::{check_at_least, check_not_blank, check_stoppable, missing_timeout};
pub use truncate::{
    check_default_items, check_default_within_max, check_max_items, check_store,
    check_store_above_max, missing_max_items, missing_truncate,
};
