//! `errors(..)`: the class that a tool gives to errors which have none.

use super::{Code, Failure};

#[derive(Clone, Copy)]
pub enum Errors {
    Undeclared,
    Internal,
    Classed { code: Code, remedy: &'static str },
}

impl Errors {
    /// Gives `failure` the declared class and its error's own text, if that error had no class.
    /// The result has yet to be redacted.
    pub(crate) fn classify(self, mut failure: Failure) -> Failure {
        let inner = &mut *failure.inner;
        if let Self::Classed { code, remedy } = self
            && let Some(text) = inner.unclassed_text.take()
        {
            // The reply says it all, so there is no incident.
            inner.log_text.take_if(|logged| *logged == text);
            // Whatever was down may have acted first.
            inner.is_outcome_unknown = code == Code::ExecUnavailable;
            inner.fault.code = code;
            inner.fault.message = text;
            inner.fault.fix = remedy.to_owned();
            return failure.with_long_cause_as_details();
        }
        failure
    }
}
