//! The checks that need only a tool's entry in the list.

use serde_json::Value;

use super::check::{Check, Grades};
use super::schema::{MAX_DEPTH, Schema, join};
use super::wording::{FATE_OF_WORK, MAX_JSON_SIZE, OUTPUT_LIMIT, TIME_LIMIT};
use super::{bounds, portability};

pub fn name(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

pub fn grade(tool: &Value, all_tools: &[Value], grades: &mut Grades) {
    let mut record = |check, problems: Vec<String>| grades.record(check, name(tool), problems);
    let unless = |holds: bool, problem: &str| Vec::from_iter((!holds).then(|| problem.to_owned()));
    let description = tool["description"].as_str().unwrap_or_default().trim();
    let input = Schema::of_input(tool);

    let mut undescribed = unless(!description.is_empty(), "the tool has no description");
    find_undescribed(input, "", &mut Vec::new(), &mut undescribed);
    record(Check::Descriptions, undescribed);

    let hints = &tool["annotations"];
    record(
        Check::Effects,
        match (
            hints["readOnlyHint"].as_bool(),
            hints["destructiveHint"].as_bool(),
        ) {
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
        unless(
            OUTPUT_LIMIT.is_in(description),
            "states no limit on its reply",
        ),
    );
    record(
        Check::Timeouts,
        if TIME_LIMIT.is_in(description) {
            unless(
                FATE_OF_WORK.is_in(description),
                "does not say whether the work stops at its time limit",
            )
        } else {
            vec!["states no time limit".to_owned()]
        },
    );

    let namesakes = all_tools.iter().filter(|other| name(other) == name(tool));
    record(
        Check::Portability,
        unless(namesakes.count() == 1, "shares its name with another tool"),
    );
    record(Check::Portability, portability::problems(tool));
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
