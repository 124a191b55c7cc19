//! Checking a call's JSON arguments and decoding them into Rust values, in one pass.
//!
//! [`Parameters::check`] is the way in. A [`Codec`] builds each value, [`Fields`] matches the
//! members of an object to fields, and a [`Check`] collects every fault, repair and default.

mod attempt;
mod check;
mod codec;
mod collection;
mod declared_path;
mod derived;
mod echo;
mod fields;
mod injected;
mod left_out;
mod members;
mod names;
mod note;
mod opaque;
mod paging;
mod parameters;
mod quoted;
mod room;
mod scalar;
mod size;
mod startup;
mod untagged;
mod values;
mod weight;
mod wording;

pub use check::Check;
pub(crate) use check::Rules;
pub use codec::{Borrowed, Codec, Decoder, Native, ToolInput};
pub use collection::Each;
pub(crate) use declared_path::declared_path;
pub(crate) use echo::key_echo;
pub use fields::Fields;
pub use injected::Injected;
pub(crate) use names::nearest;
pub use opaque::Opaque;
pub use parameters::Arguments;
pub(crate) use parameters::{Accepted, Parameters};
pub(crate) use size::SizeLimits;
pub(crate) use startup::parameter_problems;
pub use startup::trial;
pub(crate) use values::{CheckedValue, call_text};
pub(crate) use weight::Weight;
