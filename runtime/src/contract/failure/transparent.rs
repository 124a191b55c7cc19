//! What `#[failure(transparent)]` makes of the field that a variant holds.
//!
//! The derive writes `(&&&&Held(Field(field).unbox())).held_failure()`. Method lookup takes off one
//! `&` at a time, so it tries the traits below in their order, and picks the first that applies.

use std::error::Error;
use std::ops::Deref;
use std::sync::Arc;

use super::convert::{chain_text, classify};
use super::{Failure, ToolFailure};

/// The field as it is declared.
pub struct Field<'a, T>(pub &'a T);

/// The field, or what it points to if it is a `Box` or an `Arc`.
pub struct Held<'a, T: ?Sized>(pub &'a T);

impl<'a, T: ?Sized> Field<'a, Box<T>> {
    pub fn unbox(self) -> &'a T {
        self.0
    }
}

impl<'a, T: ?Sized> Field<'a, Arc<T>> {
    pub fn unbox(self) -> &'a T {
        self.0
    }
}

/// Stands in where neither inherent `unbox` applies.
pub trait NotBoxed<'a, T> {
    fn unbox(self) -> &'a T;
}

impl<'a, T> NotBoxed<'a, T> for Field<'a, T> {
    fn unbox(self) -> &'a T {
        self.0
    }
}

/// A `ToolFailure` that is an `Error`, whose sources go to the log as they do with `?`.
pub trait AsClassedError {
    fn held_failure(&self) -> Failure;
}

impl<T: ToolFailure + Error + 'static> AsClassedError for &&&Held<'_, T> {
    fn held_failure(&self) -> Failure {
        let failure = self.0.to_failure();
        if self.0.source().is_some() { failure.logging(chain_text(self.0)) } else { failure }
    }
}

/// Any other `ToolFailure`, or a `Failure`.
pub trait AsClassed {
    fn held_failure(&self) -> Failure;
}

impl<T: ToolFailure + ?Sized> AsClassed for &&Held<'_, T> {
    fn held_failure(&self) -> Failure {
        self.0.to_failure()
    }
}

impl AsClassed for &&Held<'_, Failure> {
    fn held_failure(&self) -> Failure {
        self.0.clone()
    }
}

/// A report such as `anyhow::Error`, which is no `Error` but points to one.
pub trait AsReport {
    fn held_failure(&self) -> Failure;
}

impl<T: Deref<Target = dyn Error + Send + Sync>> AsReport for &Held<'_, T> {
    fn held_failure(&self) -> Failure {
        classify(&**self.0)
    }
}

/// Any other error. It applies to every type, so that one which is no error gets our message.
pub trait AsError<T: ?Sized> {
    fn held_failure(&self) -> Failure
    where
        T: AnyError;
}

impl<T: ?Sized> AsError<T> for Held<'_, T> {
    fn held_failure(&self) -> Failure
    where
        T: AnyError,
    {
        classify(self.0.as_error())
    }
}

#[diagnostic::on_unimplemented(
    message = "`transparent` finds no class in `{Self}`",
    label = "not a ToolFailure, a Failure or an error",
    note = "write `rejected, cause = \"what went wrong\", remedy = \"What the caller should do next.\"` in place of `transparent`",
    note = "or derive ToolFailure for the field's type"
)]
pub trait AnyError {
    fn as_error(&self) -> &(dyn Error + 'static);
}

#[diagnostic::do_not_recommend]
impl<T: Error + 'static> AnyError for T {
    fn as_error(&self) -> &(dyn Error + 'static) {
        self
    }
}

macro_rules! trait_objects {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl AnyError for $type {
            fn as_error(&self) -> &(dyn Error + 'static) {
                self
            }
        }
    )*};
}

trait_objects!(dyn Error, dyn Error + Send, dyn Error + Send + Sync);
