//! Turning what a tool returned into a typed [`Reply`] that fits the tool's limits.
//!
//! The author's data is serialized once, straight into its budget of bytes, and kept as a
//! [`JsonText`]. Everything around it stays typed until a transport or a store writes the reply.

mod adjustments;
mod attached;
mod content;
pub(crate) mod content_wording;
mod context;
mod conversion;
pub(crate) mod details;
mod error_reply;
mod integer_search;
mod integers;
mod items;
mod json;
mod json_text;
pub(crate) mod kept;
mod ledger;
mod list;
mod media;
mod media_type;
mod next;
mod page;
mod partial;
mod percent;
mod plain;
mod plain_wording;
mod reply;
mod secrets;
mod shorten;
mod success;
mod text;
mod validating;
pub(crate) mod wording;

use std::sync::Arc;

use futures::future::BoxFuture;

pub(crate) use self::adjustments::Adjustments;
pub(crate) use self::content::Content;
pub(crate) use self::context::ReplyContext;
pub use self::conversion::{ByDisplay, ByError, ByInto, Conversion};
pub(crate) use self::error_reply::{ErrorReply, Ran};
use self::integers::{EXACT_INTEGERS, LargeIntegers};
pub(crate) use self::items::Encode;
pub use self::json::Json;
pub(crate) use self::json::schema_of;
pub(crate) use self::json_text::JsonText;
pub(crate) use self::ledger::{ItemOutcome, Ledger};
pub(crate) use self::list::{List, Source, items_to_skip};
pub use self::media::{Link, Media};
pub(crate) use self::next::{Next, NextCall, SentCall, TASK_WAIT_SECONDS};
pub use self::page::Page;
pub(crate) use self::partial::{Account, Partial, Precedence, Recovered};
pub(crate) use self::reply::Reply;
pub(crate) use self::secrets::Secrets;
pub(crate) use self::success::{Block, Data, JOINED_BYTES, Progress, Success, TaskStatus};
pub use self::text::Text;
use crate::contract::{Failure, Output};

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
        Err(error) => Returned(ReturnedKind::Failed(error.into())),
    };
}

/// What a body returned, without its type.
pub struct Returned(pub(crate) ReturnedKind);

/// A value after it was cut to its limits, which can fail.
pub(crate) type Shaped = Result<Success, Failure>;

pub(crate) enum ReturnedKind {
    Failed(Failure),
    /// A value, as the function that shapes it.
    Value(Box<dyn FnOnce(&ReplyContext) -> Shaped + Send>),
    /// A source that has yet to be pulled, which is still a part of the work.
    Lazy(Box<dyn FnOnce(Arc<ReplyContext>) -> BoxFuture<'static, Shaped> + Send>),
    /// The finished reply of a built-in tool.
    Relayed(Reply),
}

impl Returned {
    pub(crate) fn value(shape: impl FnOnce(&ReplyContext) -> Shaped + Send + 'static) -> Self {
        Self(ReturnedKind::Value(Box::new(shape)))
    }
}

/// What an author says about a result.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Remarks {
    pub hint: Option<String>,
    /// Why the source itself left something out.
    pub cut: Option<String>,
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
pub(crate) use remarks;
