//! Return values, cut to a tool's limits and written as one JSON object that says what was cut.

mod batch;
mod checked;
mod cursor;
mod envelope;
mod items;
mod json;
mod lazy;
mod ledger;
mod list;
mod media;
mod page;
mod shorten;
mod text;
mod window;

pub use batch::Batch;
pub(crate) use envelope::{Frame, Head};
pub use json::Json;
pub(crate) use json::account;
pub use lazy::Lazy;
pub use media::{Link, Media};
pub use page::Page;
pub use text::Text;
pub use window::Window;
pub(crate) use window::paging_parameters;

use std::sync::Arc;

use futures::future::BoxFuture;

use crate::contract::Output;
use crate::failure::Failure;
use crate::reply::Reply;

/// A type that a tool can return.
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    label = "not an output",
    note = "return Vec, Page, Lazy, String, Text, Json, Batch, Media, Link, a number, bool or (), or a Result of one",
    note = "data must be Serialize + JsonSchema + Send + 'static"
)]
pub trait ToolOutput: Sized {
    /// What the schema and the checklist need to know.
    const OUTPUT: Output;
    /// Hands the value to the runtime.
    const ERASE: fn(Self) -> Returned;
}

#[diagnostic::do_not_recommend]
impl<T: ToolOutput, E: Into<Failure>> ToolOutput for Result<T, E> {
    const OUTPUT: Output = T::OUTPUT;
    const ERASE: fn(Self) -> Returned = |result| match result {
        Ok(output) => T::ERASE(output),
        Err(error) => Returned(Kind::Failed(error.into())),
    };
}

/// What a body returned, without its type.
pub struct Returned(pub(crate) Kind);

pub(crate) type Shaped = Result<Reply, Failure>;

pub(crate) enum Kind {
    Failed(Failure),
    Ready(Box<dyn FnOnce(&Frame) -> Shaped + Send>),
    /// The work is not over until the source has been pulled.
    Lazy(Box<dyn FnOnce(Arc<Frame>) -> BoxFuture<'static, Shaped> + Send>),
}

impl Returned {
    fn ready(shape: impl FnOnce(&Frame) -> Shaped + Send + 'static) -> Self {
        Self(Kind::Ready(Box::new(shape)))
    }
}

/// What a call has to show if it ends before it returns.
pub(crate) trait Remains: Send + Sync {
    fn recover(&self, frame: &Frame, failure: &Failure) -> Option<Recovered>;
}

pub(crate) enum Recovered {
    /// Enough for a success that says it is not complete.
    Reply(Reply),
    /// JSON to go with the failure.
    Account(String),
}

impl Remains for String {
    fn recover(&self, _: &Frame, _: &Failure) -> Option<Recovered> {
        Some(Recovered::Account(self.clone()))
    }
}

/// What an author says about a result.
#[derive(Clone, Debug, Default, PartialEq)]
struct Remarks {
    hint: Option<String>,
    cut: Option<String>,
}

/// The builder methods of an output that has `remarks`.
macro_rules! remarks {
    () => {
        /// Adds advice for the model, such as what to try when nothing matched.
        #[must_use]
        pub fn hint(mut self, hint: impl Into<String>) -> Self {
            self.remarks.hint = Some(hint.into());
            self
        }

        /// Declares that the source itself left something out, so that the reply is not `complete`.
        #[must_use]
        pub fn cut(mut self, reason: impl Into<String>) -> Self {
            self.remarks.cut = Some(reason.into());
            self
        }
    };
}
use remarks;
