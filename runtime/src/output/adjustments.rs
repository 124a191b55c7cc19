//! The members of a success that tell the model how its arguments were filled in or repaired.

use serde_json::Value;

use super::JsonText;
use super::json_text::Measured;
use crate::contract::text::and_more;

/// `defaults` and `repaired`, each with as many entries as fit and a count of the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjustments {
    pub(super) defaults: Option<JsonText>,
    pub repaired: Option<JsonText>,
}

impl Adjustments {
    /// `defaults` are paths with their values, and `repairs` are sentences. Together they get a
    /// fifth of a reply of `max_bytes`.
    pub(crate) fn new(
        defaults: &[(String, Value)],
        unlisted_defaults: usize,
        repairs: &[String],
        unlisted_repairs: usize,
        max_bytes: usize,
    ) -> Self {
        let room = super::context::room_for_a_remark(max_bytes);
        let mut adjustments = Self::default();
        let mut used = 0;
        if !defaults.is_empty() {
            let room = if repairs.is_empty() { room } else { room / 2 };
            let json = defaults_within(defaults, unlisted_defaults, room);
            used = r#","defaults":"#.len() + json.size();
            adjustments.defaults = Some(json);
        }
        if !repairs.is_empty() {
            let room = room.saturating_sub(used).max(room / 2);
            adjustments.repaired = Some(repairs_within(repairs, unlisted_repairs, room));
        }
        adjustments
    }
}

fn defaults_within(defaults: &[(String, Value)], unlisted: usize, room: usize) -> JsonText {
    let member = |name: &str, value: &Value| format!("{}:{value}", JsonText::of(name).as_str());
    let mut kept = first_within(defaults.iter().map(|(path, value)| member(path, value)), room);
    let left_out = defaults.len() + unlisted - kept.len();
    if left_out > 0 {
        kept.push(member("...", &and_more(left_out).into()));
    }
    JsonText::new(["{", &kept.join(","), "}"].concat())
}

fn repairs_within(repairs: &[String], unlisted: usize, room: usize) -> JsonText {
    let quoted = |sentence: &String| JsonText::of(sentence).into_string();
    let mut kept = first_within(repairs.iter().map(quoted), room);
    let left_out = repairs.len() + unlisted - kept.len();
    if left_out > 0 {
        kept.push(quoted(&and_more(left_out)));
    }
    JsonText::array(kept.join(","))
}

/// The first of `parts` that fit `room`, with a comma after each.
pub(super) fn first_within(parts: impl Iterator<Item = String>, room: usize) -> Vec<String> {
    let mut used = 0;
    let fitting = parts.take_while(|part| {
        used += part.len() + 1;
        used <= room
    });
    fitting.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_does_not_fit_is_counted() {
        let defaults = ["first", "second", "third"].map(|path| (path.to_owned(), Value::from(1)));
        let repairs = ["One.", "A sentence that is too long."].map(str::to_owned);
        let adjustments = Adjustments::new(&defaults, 0, &repairs, 5, 220);
        let expected = r#"{"first":1,"second":1,"...":"and 1 more"}"#;
        assert_eq!(adjustments.defaults.unwrap().as_str(), expected);
        assert_eq!(adjustments.repaired.unwrap().as_str(), r#"["One.","and 6 more"]"#);
    }
}
