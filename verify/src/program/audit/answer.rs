//! The checks on how a server answers an invalid call.

use serde_json::Value;

use super::check::{Check, Grades};
use super::exemption::Exemption;
use super::probe::{Fault, Kind, Probe};
use super::wording::{BUSY, LEFT_OUT, MISSING, STACK_TRACE, mentions, names_field};
use crate::program::client::{Breakdown, Reply, Server};
use crate::program::terminal::excerpt;

/// For a call that got no answer.
pub fn grade_breakdown(tool: &str, probe: &Probe, breakdown: &Breakdown, grades: &mut Grades) {
    let problem = format!("{}: {}", describe_probe(probe), breakdown.summary());
    grades.record(Check::Answers, tool, [problem]);
}

pub fn grade(tool: &str, probe: &Probe, reply: &Reply, server: &Server, grades: &mut Grades) {
    let sent = describe_probe(probe);
    let mut check = |check, holds: bool, otherwise: &str| {
        grades.record(check, tool, (!holds).then(|| format!("{sent}: {otherwise}")));
    };
    check(Check::Answers, true, "");

    let misspelt = matches!(probe.faults[0].kind, Kind::Misspelt);
    let refusal = if misspelt { Check::UnknownArguments } else { Check::Refuses };
    if !reply.is_error() {
        if says_left_out(&reply.text(), probe) {
            return grades.exempt(refusal, Exemption::ZeroLeftOut, tool);
        }
        // A success is never quoted: it may be anything that the tool can read.
        return check(refusal, false, "accepted");
    }

    let text = reply.text();
    let quote = format!("`{}`", excerpt(&server.conceal(&text), 160));
    let named = probe.faults.iter().filter(|fault| names_field(&text, fault.field())).count();
    check(Check::NoInternals, !STACK_TRACE.is_in(&text), &quote);
    if named == 0 && (BUSY.is_in(&text) || !probe.rest_is_valid) {
        // The call may have been refused for another reason, which shows nothing about this fault.
        return;
    }
    if misspelt {
        return check(refusal, named == 1, &format!("not mentioned in {quote}"));
    }

    check(refusal, true, "");
    let code = &reply.body()["code"];
    check(Check::ToolErrors, matches!(reply, Reply::Result(_)), &format!("JSON-RPC error {code}"));
    match &probe.faults[..] {
        [fault] => {
            check(Check::NamesField, named == 1, &quote);
            check(Check::SaysFix, says_fix(&text, &fault.kind), &quote);
        }
        faults => check(Check::AllFaults, named == faults.len(), &quote),
    }
}

/// Whether a success says, in one sentence, that the zero of an optional was taken as left out.
fn says_left_out(text: &str, probe: &Probe) -> bool {
    let [fault @ Fault { kind: Kind::Zero(..), .. }] = &probe.faults[..] else { return false };
    let mut sentences = text.split(['.', '\n']);
    sentences.any(|sentence| names_field(sentence, fault.field()) && LEFT_OUT.is_in(sentence))
}

fn says_fix(text: &str, kind: &Kind) -> bool {
    let mentioned = |value: &Value| match value {
        Value::String(word) => mentions(text, word),
        other => mentions(text, &other.to_string()),
    };
    match kind {
        Kind::Missing => MISSING.is_in(text),
        Kind::WrongType(expected) => expected.is_in(text),
        Kind::OutOfBounds(_, bound) | Kind::Zero(_, bound) => mentioned(bound),
        Kind::NotAChoice(choices) => choices.iter().any(mentioned),
        Kind::Misspelt => true,
    }
}

fn describe_probe(probe: &Probe) -> String {
    let faults: Vec<_> = probe.faults.iter().map(describe).collect();
    faults.join(" and ")
}

fn describe(Fault { path, kind }: &Fault) -> String {
    match kind {
        Kind::Missing => format!("'{path}' left out"),
        Kind::WrongType(_) => format!("'{path}' of the wrong type"),
        Kind::OutOfBounds(keyword, bound) | Kind::Zero(keyword, bound) => {
            format!("'{path}' past its {keyword} of {bound}")
        }
        Kind::NotAChoice(_) => format!("'{path}' not among its choices"),
        Kind::Misspelt => format!("unknown argument '{path}'"),
    }
}
