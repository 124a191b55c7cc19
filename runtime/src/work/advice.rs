//! Fitting a failure's advice to the tool that failed. Whoever made it did not know the tool.

use super::wording;
use crate::contract::{Contract, Failure, Remedy, Retry};

/// For the failure of a call, or of one item of its batch.
pub(super) fn fit_to_tool(mut failure: Failure, contract: &Contract) -> Failure {
    let inner = &mut *failure.inner;
    if inner.is_outcome_unknown && !contract.is_safe_to_repeat() {
        inner.retry = Some(Retry::Unsafe);
        if inner.remedy == Remedy::RetryLater {
            inner.fault.fix = wording::CHECK_BEFORE_RETRY.into();
        }
    }
    if inner.remedy == Remedy::ChangeArguments && !contract.takes_arguments() {
        inner.fault.fix = wording::NO_ARGUMENT_TO_CHANGE.into();
    }
    failure
}

/// An item of a batch has no closing line, so its fix has to say that a retry is not safe, or
/// how long to wait for one.
pub(super) fn warn_in_fix(failure: &mut Failure) {
    if failure.remedy() == wording::CHECK_BEFORE_RETRY {
        return;
    }
    if failure.retry() == Some(Retry::Unsafe) {
        failure.inner.fault.fix = wording::check_first(failure.remedy());
    } else if let Some(wait) = failure.inner.retry_after {
        failure.inner.fault.fix = wording::wait_first(wait, failure.remedy());
    }
}
