//! Making the arguments that show a fault as small as they can be.
//!
//! It works on the JSON alone, so that an edge case and an author's example shrink as a random one
//! does. A candidate that is outside the contract is refused by the server, and so shows no fault.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::integer;

const MAX_TRIES: usize = 1_000;

/// Up to this length, each item or character is tried alone.
const SHORT: usize = 40;

/// The smallest arguments found within `time` for which `shows_fault` holds, as it does for `arguments`.
pub(crate) async fn shrink(
    arguments: Value,
    time: Duration,
    shows_fault: impl AsyncFnMut(&Value) -> bool,
) -> Value {
    let mut search =
        Search { best: arguments, shows_fault, tries: 0, until: Instant::now() + time };
    loop {
        let before = search.best.clone();
        let mut places = vec![String::new()];
        while let Some(place) = places.pop().filter(|_| !search.is_spent()) {
            search.shrink_at(&place).await;
            places.extend(search.places_inside(&place));
        }
        if search.best == before {
            return search.best;
        }
    }
}

struct Search<F> {
    best: Value,
    shows_fault: F,
    tries: usize,
    until: Instant,
}

impl<F: AsyncFnMut(&Value) -> bool> Search<F> {
    /// `place` is a JSON Pointer.
    fn at(&self, place: &str) -> &Value {
        self.best.pointer(place).unwrap_or(&Value::Null)
    }

    fn places_inside(&self, place: &str) -> Vec<String> {
        let step = |key: &String| format!("{place}/{}", key.replace('~', "~0").replace('/', "~1"));
        match self.at(place) {
            Value::Object(members) => members.keys().take(SHORT).map(step).collect(),
            Value::Array(items) => {
                (0..items.len().min(SHORT)).map(|at| format!("{place}/{at}")).collect()
            }
            _ => Vec::new(),
        }
    }

    async fn shrink_at(&mut self, place: &str) {
        match self.at(place).clone() {
            Value::Object(members) => {
                let entries = members.into_iter().collect();
                self.shorten(place, entries, |kept| Value::Object(kept.iter().cloned().collect()))
                    .await;
            }
            Value::Array(items) => _ = self.shorten(place, items, |kept| kept.into()).await,
            Value::String(text) => self.shrink_text(place, &text).await,
            Value::Number(number) => {
                let whole = number.as_i128().or_else(|| Some(number.as_f64()? as i128));
                let whole = whole.unwrap_or_default();
                let below = whole.unsigned_abs().saturating_add(number.is_f64().into());
                self.least(place, below, |size| integer(size as i128 * whole.signum())).await;
            }
            Value::Bool(true) => _ = self.try_value(place, false.into()).await,
            Value::Bool(false) | Value::Null => {}
        }
    }

    async fn shrink_text(&mut self, place: &str, text: &str) {
        let build = |chars: &[char]| Value::from(String::from_iter(chars));
        let mut chars = self.shorten(place, text.chars().collect(), build).await;
        if self.try_value(place, "a".repeat(chars.len()).into()).await || chars.len() > SHORT {
            return;
        }
        for index in 0..chars.len() {
            let old = std::mem::replace(&mut chars[index], 'a');
            if !self.try_value(place, build(&chars)).await {
                chars[index] = old;
            }
        }
    }

    /// Drops parts from the end, from the start, and then one by one. It gives those that are left.
    async fn shorten<T: Clone>(
        &mut self,
        place: &str,
        mut parts: Vec<T>,
        build: impl Fn(&[T]) -> Value,
    ) -> Vec<T> {
        let count = parts.len();
        let head = self.least(place, count as u128, |kept| build(&parts[..kept as usize])).await;
        parts.truncate(head as usize);
        let count = parts.len();
        let tail = self.least(place, head, |kept| build(&parts[count - kept as usize..])).await;
        parts.drain(..count - tail as usize);
        if parts.len() <= SHORT {
            for index in (0..parts.len()).rev() {
                let fewer = [&parts[..index], &parts[index + 1..]].concat();
                if self.try_value(place, build(&fewer)).await {
                    parts = fewer;
                }
            }
        }
        parts
    }

    /// Takes the least size under `limit` that shows the fault, and gives it, or else `limit`.
    /// It comes from below, since a small call is a quick one.
    async fn least(&mut self, place: &str, limit: u128, build: impl Fn(u128) -> Value) -> u128 {
        let mut low = 0;
        let mut high = limit;
        while low < high && !self.is_spent() {
            let size = low + low.min((high - low) / 2);
            if self.try_value(place, build(size)).await {
                high = size;
            } else {
                low = size + 1;
            }
        }
        high
    }

    async fn try_value(&mut self, place: &str, value: Value) -> bool {
        if self.is_spent() || *self.at(place) == value {
            return false;
        }
        self.tries += 1;
        let mut candidate = self.best.clone();
        if let Some(part) = candidate.pointer_mut(place) {
            *part = value;
        }
        let shows_fault = (self.shows_fault)(&candidate).await;
        if shows_fault {
            self.best = candidate;
        }
        shows_fault
    }

    fn is_spent(&self) -> bool {
        self.tries >= MAX_TRIES || Instant::now() >= self.until
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    async fn smallest(arguments: Value, shows_fault: fn(&Value) -> bool) -> Value {
        assert!(shows_fault(&arguments));
        shrink(arguments, Duration::from_secs(600), async |it: &Value| shows_fault(it)).await
    }

    #[tokio::test]
    async fn a_number_shrinks_to_where_the_fault_begins() {
        let past_56 = |it: &Value| it["n"].as_u64() > Some(56);
        assert_eq!(
            smallest(json!({"n": u64::MAX, "other": true}), past_56).await,
            json!({"n": 57})
        );
        let below = |it: &Value| it["n"].as_f64().is_some_and(|n| n < -2.5);
        assert_eq!(smallest(json!({"n": -1e300}), below).await, json!({"n": -3}));
    }

    #[tokio::test]
    async fn only_the_cause_is_left_at_any_depth() {
        let arguments =
            json!({"a/b": [{"name": "x", "n": 1}, {"name": "hello%world", "n": 2}, {"name": "y"}]});
        let has_percent = |it: &Value| it.to_string().contains('%');
        assert_eq!(smallest(arguments, has_percent).await, json!({"a/b": [{"name": "%"}]}));
    }

    #[tokio::test]
    async fn a_text_that_is_only_too_long_is_made_plain() {
        let too_long =
            |it: &Value| it["text"].as_str().is_some_and(|text| text.chars().count() > 3);
        assert_eq!(
            smallest(json!({"text": "中文 \0 text"}), too_long).await,
            json!({"text": "aaaa"})
        );
    }
}
