//! Errors to failures: what `?` does.

use std::any::Any;
use std::error::Error;
use std::io;

use super::{Failure, wording};

/// How many sources of an error are followed, since a chain of them can loop.
const MAX_CHAIN: usize = 32;

/// An error type whose every case has a class and a remedy. Derive it.
pub trait ToolFailure {
    /// The failure that the model is shown for this error.
    fn to_failure(&self) -> Failure;
}

/// Recognises one derived [`ToolFailure`] behind a `dyn Error`.
pub struct Classifier(pub(crate) fn(&(dyn Error + 'static)) -> Option<Failure>);

impl<E> From<E> for Failure
where
    E: Into<Box<dyn Error + Send + Sync>> + 'static,
{
    fn from(error: E) -> Self {
        // Boxed, an `anyhow::Error` no longer downcasts to the error inside it.
        match (&error as &dyn Any).downcast_ref::<anyhow::Error>() {
            Some(error) => classify(error.as_ref()),
            None => classify(&*error.into()),
        }
    }
}

impl Failure {
    /// What `?` does, for an error that need not be `Send` or `Sync`.
    pub(crate) fn of_error(error: &(dyn Error + 'static)) -> Self {
        classify(error)
    }

    /// For an error that has only its `text`. It is internal unless `errors(..)` gives it a class.
    pub(crate) fn unclassed(text: String) -> Self {
        let mut failure = wording::internal().logging(text.clone());
        failure.inner.unclassed_text = Some(text);
        failure
    }
}

pub(super) fn classify(error: &(dyn Error + 'static)) -> Failure {
    let mut links = chain(error).enumerate();
    let Some((depth, mut failure)) = links.find_map(|(depth, link)| Some((depth, derived(link)?)))
    else {
        let mut kinds =
            chain(error).filter_map(|link| Some(link.downcast_ref::<io::Error>()?.kind()));
        return match kinds.find_map(wording::io_failure) {
            Some(failure) => failure.logging(chain_text(error)),
            None => Failure::unclassed(chain_text(error)),
        };
    };
    // A type that is known may still have no class. Its text then follows the contexts around it.
    if let Some(text) = &mut failure.inner.unclassed_text {
        let contexts: String = chain(error).take(depth).map(|link| format!("{link}: ")).collect();
        text.insert_str(0, &contexts);
    }
    if failure.inner.log_text.is_none() && error.source().is_none() {
        return failure;
    }
    failure.logging(chain_text(error))
}

/// The failure for `error`, if its type derives [`ToolFailure`].
fn derived(error: &(dyn Error + 'static)) -> Option<Failure> {
    // The `source` of an `io::Error` skips the error that it wraps.
    let wrapped = error.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
    let error = wrapped.map_or(error, |wrapped| wrapped as _);
    super::registry::classifiers().find_map(|classifier| classifier.0(error))
}

fn chain<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |link| (*link).source()).take(MAX_CHAIN)
}

pub(super) fn chain_text(error: &(dyn Error + 'static)) -> String {
    let links: Vec<_> = chain(error).map(ToString::to_string).collect();
    links.join(": ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::Code;

    #[test]
    fn an_io_error_is_classed_by_its_kind_anywhere_in_the_chain() {
        let error =
            anyhow::Error::from(io::Error::from(io::ErrorKind::NotFound)).context("reading");
        assert_eq!(Failure::from(error).code(), Code::ExecNotFound);
    }

    #[test]
    fn the_text_of_an_error_is_for_the_log_alone() {
        let failure = Failure::from("password rejected");
        assert_eq!(failure.code(), Code::ExecInternal);
        assert_eq!(failure.cause(), "the tool has a fault of its own");
        assert_eq!(failure.inner.log_text.as_deref(), Some("password rejected"));
    }
}
