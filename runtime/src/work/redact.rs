//! Making an author's failure fit to show to a model.

use std::borrow::Cow;

use super::{log, wording};
use crate::contract::Failure;
use crate::contract::text::{MAX_SENTENCE, one_line};
use crate::output::Secrets;

/// Takes the secrets, the line breaks and any excess length out of a failure's words. What it has
/// for the log goes there now, under a new incident id that the failure then names.
///
/// Its details lose only their secrets. They are cut later, so that no cut leaves half of one.
pub(crate) fn redact_failure(mut failure: Failure, tool: &str, secrets: &Secrets) -> Failure {
    let clean = |text: &str| one_line(&secrets.redact(text), MAX_SENTENCE).into_owned();
    let inner = &mut *failure.inner;
    let fault = &mut inner.fault;
    fault.message = clean(&fault.message);
    fault.fix = clean(&fault.fix);
    if let Some(field) = &mut fault.field {
        *field = clean(field);
        if std::mem::take(&mut inner.lacks_field) {
            fault.message = wording::invalid_field(field, &fault.message);
        }
    }
    if let Some(details) = &mut inner.details
        && let Cow::Owned(redacted) = secrets.redact(details)
    {
        *details = redacted;
    }
    if let Some(text) = inner.log_text.take() {
        let incident = uuid::Uuid::new_v4().simple().to_string()[..12].to_owned();
        log::incident(&incident, tool, &secrets.redact(&text));
        fault.message = wording::with_incident(&fault.message, &incident);
        inner.incident = Some(incident);
    }
    failure
}
