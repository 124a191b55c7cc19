//! The checks that need only a tool's entry in the list.

use serde_json::Value;

use super::check::{Check, Grades};
use super::exemption::{Exemption, Outcome};
use super::schema::{MAX_DEPTH, Schema, join};
use super::wording::{
    FATE_OF_WORK, MAX_JSON_SIZE, OUTPUT_LIMIT, RELAYED_OUTPUT_LIMIT, TIME_LIMIT, mentions,
};
use super::{bounds, portability};

pub fn name(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

pub fn grade(tool: &Value, all_tools: &[Value], grades: &mut Grades) {
    let mut record = |check, outcome| grades.record_outcome(check, name(tool), outcome);
    record(Check::Descriptions, descriptions(tool));
    record(Check::Effects, effects(tool));
    record(Check::Bounds, bounds::missing(Schema::of_input(tool)));
    record(Check::OutputLimits, output_limit(tool, all_tools));
    record(Check::Timeouts, time_limit(tool));

    let namesakes = all_tools.iter().filter(|other| name(other) == name(tool));
    if namesakes.count() > 1 {
        record(Check::Portability, Outcome::problem("shares its name with another tool"));
    }
    grades.record(Check::Portability, name(tool), portability::problems(tool));
}

fn description(tool: &Value) -> &str {
    tool["description"].as_str().unwrap_or_default().trim()
}

fn descriptions(tool: &Value) -> Outcome {
    let mut found = Outcome::default();
    if description(tool).is_empty() {
        found.problems.push("the tool has no description".to_owned());
    }
    find_undescribed(Schema::of_input(tool), "", &mut Vec::new(), &mut found);
    found
}

fn effects(tool: &Value) -> Outcome {
    let hints = &tool["annotations"];
    match (hints["readOnlyHint"].as_bool(), hints["destructiveHint"].as_bool()) {
        (None, None) => Outcome::problem("has neither readOnlyHint nor destructiveHint"),
        (Some(true), Some(true)) => Outcome::problem("claims to be both read-only and destructive"),
        _ => Outcome::default(),
    }
}

/// Pointing at another tool's limit counts only if a model finds a figure, whichever tool that is.
fn output_limit(tool: &Value, all_tools: &[Value]) -> Outcome {
    let states = |tool: &Value| OUTPUT_LIMIT.is_in(description(tool));
    let relays = |tool: &Value| RELAYED_OUTPUT_LIMIT.is_in(description(tool));
    if states(tool) {
        return Outcome::default();
    }
    let sources: Vec<_> = all_tools.iter().filter(|tool| !relays(tool)).collect();
    if relays(tool) && !sources.is_empty() && sources.into_iter().all(states) {
        return Outcome::exempt(Exemption::RelayedLimit);
    }
    Outcome::problem("states no limit on its reply")
}

/// The limit is a figure, or a parameter that has a maximum.
fn time_limit(tool: &Value) -> Outcome {
    let words = description(tool).replace(['`', '\'', '"'], "");
    let is_figure = TIME_LIMIT.is_in(&words);
    let is_parameter = Schema::of_input(tool).properties().any(|(name, parameter)| {
        parameter.bound("maximum").is_some() && mentions(&words, &format!("out after {name}"))
    });
    if !is_figure && !is_parameter {
        Outcome::problem("states no time limit")
    } else if !FATE_OF_WORK.is_in(description(tool)) {
        Outcome::problem("does not say whether the work stops at its time limit")
    } else if is_figure {
        Outcome::default()
    } else {
        Outcome::exempt(Exemption::TimeParameter)
    }
}

fn find_undescribed<'a>(
    schema: Schema<'a>,
    path: &str,
    ancestors: &mut Vec<Schema<'a>>,
    found: &mut Outcome,
) {
    if ancestors.len() > MAX_DEPTH || ancestors.iter().any(|outer| outer.is(schema)) {
        return;
    }
    let mut inside = Outcome::default();
    ancestors.push(schema);
    for (name, property) in schema.properties() {
        let path = join(path, name);
        // The tag of a variant has one value, which leaves nothing to explain.
        let is_tag = property.choices().len() == 1;
        if property.description().is_empty() && !is_tag {
            inside.problems.push(format!("'{path}' has no description"));
        }
        find_undescribed(property, &path, ancestors, &mut inside);
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(element) = schema.child(keyword) {
            find_undescribed(element, &format!("{path}[]"), ancestors, &mut inside);
        }
    }
    for branch in schema.branches(&["anyOf", "oneOf", "allOf"]) {
        find_undescribed(branch, path, ancestors, &mut inside);
    }
    ancestors.pop();
    found.add(inside, MAX_JSON_SIZE.is_in(schema.description()));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_relayed_limit_needs_a_figure_on_every_other_tool() {
        let [relay, limited, unlimited] =
            ["Keeps the size limit of the first tool.", "Returns up to 5 rows.", "Returns rows."]
                .map(|words| json!({"description": words}));
        let unstated = Outcome::problem("states no limit on its reply");
        assert_eq!(
            output_limit(&relay, &[relay.clone(), limited.clone()]),
            Outcome::exempt(Exemption::RelayedLimit)
        );
        assert_eq!(output_limit(&relay, &[relay.clone(), limited, unlimited]), unstated);
        assert_eq!(output_limit(&relay, std::slice::from_ref(&relay)), unstated);
    }

    #[test]
    fn a_parameter_limits_time_only_if_it_is_bounded() {
        let graded = |words, ms| {
            time_limit(&json!({"description": words, "inputSchema": {"properties": {"ms": ms}}}))
        };
        let words = "Times out after `ms`, and stops.";
        assert_eq!(
            graded(words, json!({"maximum": 5000})),
            Outcome::exempt(Exemption::TimeParameter)
        );
        assert_eq!(graded(words, json!({"minimum": 1})), Outcome::problem("states no time limit"));
        let with_figure = "Times out after `ms`, at most 5s, and stops.";
        assert_eq!(graded(with_figure, json!({"maximum": 5000})), Outcome::default());
    }

    #[test]
    fn a_size_as_json_excuses_the_descriptions_inside_a_value() {
        let graded = |words| {
            let parameter = json!({"description": words, "properties": {"a": {}}});
            descriptions(
                &json!({"description": "Does.", "inputSchema": {"properties": {"p": parameter}}}),
            )
        };
        assert_eq!(graded("At most 90 bytes as JSON."), Outcome::exempt(Exemption::JsonSize));
        assert_eq!(graded("A value."), Outcome::problem("'p.a' has no description"));
    }
}
