//! The checks that need only a tool's entry in the list.

use serde_json::Value;

use super::check::{Check, Grades};
use super::schema::{MAX_DEPTH, Schema, join};
use super::wording::{
    FATE_OF_WORK, MAX_JSON_SIZE, OUTPUT_LIMIT, RELAYED_OUTPUT_LIMIT, TIME_LIMIT, mentions,
};
use super::{bounds, portability};

pub fn name(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

pub fn grade(tool: &Value, all_tools: &[Value], grades: &mut Grades) {
    let mut record = |check, problems: Vec<String>| grades.record(check, name(tool), problems);
    let unless = |holds: bool, problem: &str| Vec::from_iter((!holds).then(|| problem.to_owned()));
    let description = description(tool);
    let input = Schema::of_input(tool);

    let mut undescribed = unless(!description.is_empty(), "the tool has no description");
    find_undescribed(input, "", &mut Vec::new(), &mut undescribed);
    record(Check::Descriptions, undescribed);

    let hints = &tool["annotations"];
    record(
        Check::Effects,
        match (hints["readOnlyHint"].as_bool(), hints["destructiveHint"].as_bool()) {
            (None, None) => vec!["has neither readOnlyHint nor destructiveHint".to_owned()],
            (Some(true), Some(true)) => {
                vec!["claims to be both read-only and destructive".to_owned()]
            }
            _ => Vec::new(),
        },
    );

    record(Check::Bounds, bounds::missing(input));
    record(
        Check::OutputLimits,
        unless(limits_output(tool, all_tools), "states no limit on its reply"),
    );
    record(
        Check::Timeouts,
        if limits_time(tool) {
            unless(
                FATE_OF_WORK.is_in(description),
                "does not say whether the work stops at its time limit",
            )
        } else {
            vec!["states no time limit".to_owned()]
        },
    );

    let namesakes = all_tools.iter().filter(|other| name(other) == name(tool));
    record(Check::Portability, unless(namesakes.count() == 1, "shares its name with another tool"));
    record(Check::Portability, portability::problems(tool));
}

fn description(tool: &Value) -> &str {
    tool["description"].as_str().unwrap_or_default().trim()
}

/// Pointing at another tool's limit counts only if a model finds a figure, whichever tool that is.
fn limits_output(tool: &Value, all_tools: &[Value]) -> bool {
    let states = |tool: &Value| OUTPUT_LIMIT.is_in(description(tool));
    let relays = |tool: &Value| RELAYED_OUTPUT_LIMIT.is_in(description(tool));
    let sources: Vec<_> = all_tools.iter().filter(|tool| !relays(tool)).collect();
    states(tool) || (relays(tool) && !sources.is_empty() && sources.into_iter().all(states))
}

/// The limit is a figure, or a parameter that has a maximum.
fn limits_time(tool: &Value) -> bool {
    let words = description(tool).replace(['`', '\'', '"'], "");
    let mut parameters = Schema::of_input(tool).properties();
    TIME_LIMIT.is_in(&words)
        || parameters.any(|(name, parameter)| {
            parameter.bound("maximum").is_some() && mentions(&words, &format!("out after {name}"))
        })
}

fn find_undescribed<'a>(
    schema: Schema<'a>,
    path: &str,
    ancestors: &mut Vec<Schema<'a>>,
    found: &mut Vec<String>,
) {
    let opaque = MAX_JSON_SIZE.is_in(schema.description());
    if opaque || ancestors.len() > MAX_DEPTH || ancestors.iter().any(|outer| outer.is(schema)) {
        return;
    }
    ancestors.push(schema);
    for (name, property) in schema.properties() {
        let path = join(path, name);
        // The tag of a variant has one value, which leaves nothing to explain.
        let is_tag = property.choices().len() == 1;
        if property.description().is_empty() && !is_tag {
            found.push(format!("'{path}' has no description"));
        }
        find_undescribed(property, &path, ancestors, found);
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(element) = schema.child(keyword) {
            find_undescribed(element, &format!("{path}[]"), ancestors, found);
        }
    }
    for branch in schema.branches(&["anyOf", "oneOf", "allOf"]) {
        find_undescribed(branch, path, ancestors, found);
    }
    ancestors.pop();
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
        assert!(limits_output(&relay, &[relay.clone(), limited.clone()]));
        assert!(!limits_output(&relay, &[relay.clone(), limited, unlimited]));
        assert!(!limits_output(&relay, std::slice::from_ref(&relay)));
    }

    #[test]
    fn a_parameter_limits_time_only_if_it_is_bounded() {
        let tool = |ms| json!({"description": "Times out after `ms`.", "inputSchema": {"properties": {"ms": ms}}});
        assert!(limits_time(&tool(json!({"maximum": 5000}))));
        assert!(!limits_time(&tool(json!({"minimum": 1}))));
    }
}
