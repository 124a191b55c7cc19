//! The answer to a call, in a form that knows no protocol. A task store keeps it as it is.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::contract::Contract;
use crate::failure::{Failure, Fault, Retry};
use crate::secrets::Secrets;
use crate::wording::{self, MAX_SENTENCE, one_line};

const NOTICE: &str = ",\"notice\":\"";

/// The most that [`Reply::joined`] adds to a success.
pub(crate) const JOINED_BYTES: usize = NOTICE.len() + wording::JOINED.len() + 1;

/// Part of version 1 of a stored task: a field may be added only with a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reply {
    /// For a success, a JSON object that starts with `complete`.
    pub text: String,
    /// What goes in `_meta["failure-first/failure"]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Block {
    Image { data: String, mime_type: String },
    Audio { data: String, mime_type: String },
    Link { uri: String, name: String, description: Option<String>, mime_type: Option<String> },
}

/// How far the work got, which decides what a reply may claim and whether a retry is safe.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ran {
    No,
    ReadOnly,
    Idempotent,
    WithEffects,
}

impl Ran {
    pub(crate) fn of(contract: &Contract) -> Self {
        match (contract.is_read_only(), contract.idempotent) {
            (true, _) => Self::ReadOnly,
            (false, true) => Self::Idempotent,
            (false, false) => Self::WithEffects,
        }
    }
}

impl Reply {
    pub(crate) fn success(text: String) -> Self {
        Self { text, failure: None, blocks: Vec::new() }
    }

    /// A failure of a call whose body did not run.
    pub(crate) fn refusal(tool: &str, failure: Failure) -> Self {
        Self::failure(&disclose(failure, tool, &Secrets::default()), Ran::No, None)
    }

    /// `failure` has been through [`disclose`], or is the library's own.
    pub(crate) fn failure(
        Failure(failure): &Failure,
        ran: Ran,
        account: Option<(String, Value)>,
    ) -> Self {
        let code = failure.fault.code;
        let by_effect = if ran == Ran::WithEffects { Retry::Unsafe } else { Retry::Safe };
        let retry = failure.retry.or(code.retry()).unwrap_or(by_effect);
        let faults = || std::iter::once(&failure.fault).chain(&failure.others);

        let mut lines: Vec<_> = faults().map(wording::fault_line).collect();
        lines.extend((failure.uncounted > 0).then(|| wording::more_faults(failure.uncounted)));
        lines.extend(account.as_ref().map(|(text, _)| wording::account_line(text)));
        let (has_run, is_read_only) = (ran != Ran::No, ran == Ran::ReadOnly);
        lines.push(wording::closing_line(code, retry, failure.retry_after, has_run, is_read_only));

        let mut facts = json!({
            "code": code.as_str(),
            "stage": code.stage(),
            "retry": retry,
            "faults": Value::from_iter(faults().map(fault_json)),
        });
        let wait = failure.retry_after.map(|wait| wait.as_nanos().div_ceil(1_000_000));
        let optional = [
            ("more_faults", (failure.uncounted > 0).then(|| failure.uncounted.into())),
            ("retry_after_ms", wait.map(|millis| u64::try_from(millis).unwrap_or(u64::MAX).into())),
            ("task_id", failure.task_id.as_deref().map(Value::from)),
            ("incident", failure.incident.as_deref().map(Value::from)),
            ("partial", account.map(|(_, json)| json)),
        ];
        for (name, value) in optional {
            if let Some(value) = value {
                facts[name] = value;
            }
        }
        Self { text: lines.join("\n"), failure: Some(facts), blocks: Vec::new() }
    }

    /// A member of the failure, such as `code` or `stage`.
    pub(crate) fn fact(&self, name: &str) -> Option<&str> {
        self.failure.as_ref()?.get(name)?.as_str()
    }

    /// The same reply for a call that joined the one that it was made for.
    pub(crate) fn joined(mut self) -> Self {
        if let Some(failure) = &mut self.failure {
            failure["joined"] = true.into();
            self.text.extend([" ", wording::JOINED]);
            return self;
        }
        let after_complete = self.text.find([',', '}']).unwrap_or(0);
        match self.text[after_complete..].strip_prefix(NOTICE) {
            Some(notice) => {
                let mut is_escaped = false;
                let end = notice.find(|next| {
                    let ends = next == '"' && !is_escaped;
                    is_escaped = next == '\\' && !is_escaped;
                    ends
                });
                let end = after_complete + NOTICE.len() + end.unwrap_or(0);
                self.text.insert_str(end, &format!(" {}", wording::JOINED));
            }
            None => self.text.insert_str(after_complete, &format!("{NOTICE}{}\"", wording::JOINED)),
        }
        self
    }
}

fn fault_json(fault: &Fault) -> Value {
    json!({"code": fault.code.as_str(), "field": fault.field, "message": fault.message, "fix": fault.fix})
}

/// Makes an author's failure fit to show. Its chain goes to the log under a new incident id, and
/// its words lose their secrets, their line breaks and their excess length.
pub(crate) fn disclose(mut failure: Failure, tool: &str, secrets: &Secrets) -> Failure {
    let details = &mut *failure.0;
    let clean = |text: &str| one_line(&secrets.hide(text), MAX_SENTENCE).into_owned();
    let fault = &mut details.fault;
    (fault.message, fault.fix) = (clean(&fault.message), clean(&fault.fix));
    if let Some(field) = &mut fault.field {
        *field = clean(field);
        if std::mem::take(&mut details.lacks_field) {
            fault.message = wording::invalid_field(field, &fault.message);
        }
    }
    if let Some(chain) = details.chain.take() {
        let incident = uuid::Uuid::new_v4().simple().to_string()[..12].to_owned();
        crate::log::incident(&incident, tool, &secrets.hide(&chain));
        fault.message = wording::with_incident(&fault.message, &incident);
        details.incident = Some(incident);
    }
    failure
}
