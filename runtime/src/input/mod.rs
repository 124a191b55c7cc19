//! Checking arguments and decoding them, in one pass.
//!
//! A [`Field`] says what a parameter takes, a [`Codec`] builds the Rust value, and a [`Check`]
//! collects every fault, repair and default on the way.

mod check;
mod codec;
mod collection;
mod derived;
mod field;
mod fields;
mod opaque;
mod scalar;
mod size;

pub use check::Check;
pub(crate) use check::{Findings, Leaf, Problem, Repair, Rules, Unit};
pub use codec::{Borrowed, Codec, Decoder, Native, ToolInput};
pub use collection::Each;
pub use field::{Bounds, Derived, Field, Form, Layout, Literal, Number, Pattern, Shape, Variant};
pub(crate) use fields::nearest;
pub use fields::{Fields, Trial};
pub use opaque::Opaque;
pub(crate) use size::{Extent, Limits};
