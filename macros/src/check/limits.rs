//! `max_running`, `rate(..)` and `breaker(..)`, and the counts that they share with `truncate(..)`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Lit};

use super::duration;
use super::keys::{Examples, Keys, literal};
use crate::checklist::{Checklist, Question};

const RATE: Examples = &["calls = 60", "per = \"1m\""];
const BREAKER: Examples = &["failures = 5", "cooldown = \"30s\"", "hide"];

pub(crate) struct Limits {
    pub max_running: Option<TokenStream>,
    /// Calls, and the period in milliseconds.
    pub rate: Option<(TokenStream, u64)>,
    /// Failures, the cooldown in milliseconds, and whether to hide the tool.
    pub breaker: Option<(TokenStream, u64, bool)>,
}

pub(super) fn limits(tool: &Keys, questions: &mut Vec<Question>, list: &mut Checklist) -> Limits {
    let max_running = count(tool, "max_running", 1, questions, list);
    let rate = tool.nested("rate", RATE, list).and_then(|(keys, place)| {
        keys.require(RATE[0], "how many calls?", place, list);
        keys.require(RATE[1], "in what period?", place, list);
        let calls = count(&keys, "calls", 1, questions, list);
        let (per, _) = duration::read(&keys, "per", 60_000, list)?;
        Some((calls?, per))
    });
    let breaker = tool.nested("breaker", BREAKER, list).and_then(|(keys, place)| {
        keys.require(BREAKER[0], "how many in a row open it?", place, list);
        keys.require(BREAKER[1], "how long does it stay open?", place, list);
        let failures = count(&keys, "failures", 1, questions, list);
        let (cooldown, _) = duration::read(&keys, "cooldown", 30_000, list)?;
        Some((failures?, cooldown, keys.has("hide")))
    });
    Limits { max_running, rate, breaker }
}

/// The value of `key`, as a `usize` expression that must be at least `least`.
pub(super) fn count(
    keys: &Keys,
    key: &str,
    least: u32,
    questions: &mut Vec<Question>,
    list: &mut Checklist,
) -> Option<TokenStream> {
    let may_be_count = |expr: &Expr| matches!(literal(expr), None | Some(Lit::Int(_)));
    let (expr, place) = keys.value(key, list, |expr| may_be_count(expr).then_some(expr))?;
    if let Some(Lit::Int(int)) = literal(expr)
        && let Ok(count) = int.base10_parse::<u32>()
        && count >= least
    {
        return Some(quote!(#count as usize));
    }
    let arguments = quote!(#key, (#expr) as i128, #least);
    questions.push(Question::new(place, "at_least", arguments));
    Some(quote!((#expr) as i128 as usize))
}
