//! rmcp's `ErrorData` as the error of a tool. Its code gives it a class.

use std::error::Error;

use rmcp::model::{ErrorCode, ErrorData};

use crate::contract::{Classifier, Failure};
use crate::output::content_wording::{CHECK_AND_RETRY, CORRECT_AND_RETRY};

failure_first_macros::register_classifier!(Classifier(classify));

fn classify(error: &(dyn Error + 'static)) -> Option<Failure> {
    let error = error.downcast_ref::<ErrorData>()?;
    let message = error.message.to_string();
    let failure = match error.code {
        ErrorCode::INVALID_PARAMS | ErrorCode::INVALID_REQUEST => {
            Failure::rejected(message, CORRECT_AND_RETRY)
        }
        ErrorCode::RESOURCE_NOT_FOUND => Failure::not_found(message, CHECK_AND_RETRY),
        _ => Failure::unclassed(message),
    };
    let failure = failure.with_long_cause_as_details();
    // Its `data` is for programs, and may be anything. So it goes to the log.
    Some(if error.data.is_some() { failure.logging(error.to_string()) } else { failure })
}
