//! Asking the user whether a call may run.

use serde_json::{Map, Value};

use super::{Call, NotRun, wording};
use crate::contract::text::one_line;
use crate::input::CheckedValue;
use crate::work::{CallIdentity, Confirmation};

/// Shows the user `values`, and returns `Ok` once they have accepted a call with just those.
pub(super) async fn confirm(call: &Call<'_>, values: &[CheckedValue]) -> Result<(), NotRun> {
    let question = wording::confirmation(call.tool, values);
    let identity = CallIdentity::new(&call.caller, call.tool, values);
    match call.client.confirm(question, identity).await {
        Confirmation::Given => Ok(()),
        Confirmation::Refused(failure) => Err(NotRun::Refused(failure)),
        Confirmation::Pending(question) => Err(NotRun::Unconfirmed(question)),
    }
}

/// For a tool without a contract, whose arguments can only be shown as they were sent.
pub(crate) async fn confirm_unchecked(
    call: &Call<'_>,
    arguments: Option<&Map<String, Value>>,
) -> Result<(), NotRun> {
    let values = arguments.into_iter().flatten().map(|(key, value)| CheckedValue {
        // With a line break in it, one key could pass for two.
        path: one_line(key, usize::MAX).into_owned(),
        json: value.to_string(),
        is_secret: false,
    });
    confirm(call, &values.collect::<Vec<_>>()).await
}
