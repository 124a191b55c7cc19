//! The ways in which the error of a return type becomes a [`Failure`].
//!
//! They overlap, so they cannot all be impls of [`ToolOutput`]. Generated code takes the first that
//! applies, in the order of this file.

use std::error::Error;
use std::fmt::Display;

use super::{Returned, ToolOutput};
use crate::contract::{Failure, Output};

/// One way to make an output of the return type `R`. The constants are those of [`ToolOutput`].
pub trait Conversion<R> {
    /// What the schema and the checklist need to know.
    const OUTPUT: Output;
    /// Hands the value to the runtime.
    const ERASE: fn(R) -> Returned;
}

/// For a type that is an output as it is.
pub struct ByInto;

/// For an error that is not `Send` and `Sync`, such as `Box<dyn Error>`.
pub struct ByError;

/// For an error that has only a text.
pub struct ByDisplay;

impl<R: ToolOutput> Conversion<R> for ByInto {
    const OUTPUT: Output = R::OUTPUT;
    const ERASE: fn(R) -> Returned = R::ERASE;
}

impl<T: ToolOutput, E: Into<Box<dyn Error>>> Conversion<Result<T, E>> for ByError {
    const OUTPUT: Output = T::OUTPUT;
    const ERASE: fn(Result<T, E>) -> Returned = |result| {
        <Result<T, Failure>>::ERASE(result.map_err(|error| Failure::of_error(&*error.into())))
    };
}

impl<T: ToolOutput, E: Display> Conversion<Result<T, E>> for ByDisplay {
    const OUTPUT: Output = T::OUTPUT;
    const ERASE: fn(Result<T, E>) -> Returned = |result| {
        <Result<T, Failure>>::ERASE(
            result.map_err(|error| Failure::unclassed(format!("{error:#}"))),
        )
    };
}
