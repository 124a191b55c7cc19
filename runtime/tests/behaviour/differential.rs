//! The schema and the validator agree, as judged by the `jsonschema` crate.

use std::collections::{BTreeMap, BTreeSet};

use failure_first::prelude::*;
use fastrand::Rng;
use rmcp::handler::server::wrapper::Parameters;
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::Session;
use crate::tool;

#[derive(ToolInput, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Colour {
    Red,
    Green,
}

#[derive(ToolInput, Serialize)]
struct Point {
    /// X.
    #[bounds(min = -5, max = 5)]
    x: i16,
    /// Its label.
    #[bounds(min_len = 0, max_len = 3)]
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

#[derive(ToolInput, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Figure {
    Blank,
    Dot(Point),
    Circle {
        /// Its radius.
        #[bounds(min = 0.5, max = 2.5)]
        radius: f64,
    },
}

#[derive(ToolInput, Serialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    Any,
    Exactly(#[bounds(min = 1, max = 3)] u8),
}

macro_rules! echo {
    ($name:ident $(, $strict:ident)?) => {
        tool!(with($($strict)?) async fn $name(
            /// A word.
            #[bounds(min_len = 2, max_len = 4, pattern = "^[^ ]*$")]
            word: String,
            /// A count.
            #[bounds(min = 1, max = 9)]
            count: Option<u8>,
            /// A flag.
            flag: Option<bool>,
            /// Rows.
            #[bounds(min_items = 1, max_items = 2, each(min_items = 0, max_items = 2))]
            rows: Option<Vec<Vec<Point>>>,
            /// Colours.
            #[bounds(min_items = 0, max_items = 2)]
            colours: Option<BTreeSet<Colour>>,
            /// Figures by name.
            #[bounds(min_items = 1, max_items = 2, keys(min_len = 1, max_len = 2))]
            figures: Option<BTreeMap<String, Figure>>,
            /// A choice.
            choice: Option<Choice>,
        ) -> Json<Value> {
            let mut echo = json!({
                "word": word, "count": count, "flag": flag, "rows": rows, "colours": colours,
                "figures": figures, "choice": choice,
            });
            echo.as_object_mut().unwrap().retain(|_, value| !value.is_null());
            Json(echo)
        });
    };
}
echo!(lenient);
echo!(strict, strict);

#[derive(ToolInput, Serialize)]
#[serde(untagged)]
#[tool_input(text(min_len = 1, max_len = 3))]
enum Target {
    Number(#[bounds(min = 1, max = 3)] u8),
    Name(String),
    Names(#[bounds(min_items = 1, max_items = 2)] Vec<String>),
    At(Point),
    Near {
        /// The middle.
        #[bounds(min = 0, max = 9)]
        x: u8,
        /// Whether it counts.
        exact: bool,
    },
}

#[derive(ToolInput, Serialize)]
#[serde(tag = "op", content = "with", rename_all = "lowercase")]
enum Step {
    Stop,
    Go(Point),
    Paint {
        /// The colour.
        colour: Colour,
    },
}

/// Below the root, a flattened enum has an exact schema.
#[derive(ToolInput, Serialize)]
struct Layer {
    /// Whether it shows.
    shown: bool,
    #[serde(flatten)]
    figure: Figure,
    #[serde(flatten)]
    span: Option<Span>,
}

#[derive(ToolInput, Serialize)]
struct Span {
    /// The first.
    #[schemars(range(min = 0, max = 3))]
    from: u8,
    /// The last.
    #[schemars(range(min = 0, max = 3))]
    to: u8,
}

/// The forms that serde's and schemars' attributes give.
#[derive(ToolInput, Serialize)]
#[serde(rename_all = "camelCase")]
#[tool_input(text(min_len = 1, max_len = 3))]
struct Forms {
    #[serde(flatten)]
    point: Point,
    #[serde(flatten)]
    span: Option<Span>,
    /// An id.
    #[serde(alias = "OWNID", skip_serializing_if = "Option::is_none")]
    #[bounds(or_integer)]
    own_id: Option<String>,
    /// Words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1, max = 2), inner(regex(pattern = "^[^ ]*$")))]
    words: Vec<String>,
    /// A note.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Option<String>>,
    /// A target.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Target>,
    /// A step.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<Step>,
    /// A layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<Layer>,
}

tool!(
    async fn lenient_forms(Parameters(forms): Parameters<Forms>) -> Json<Value> {
        Json(json!(forms))
    }
);
tool!(with(strict) async fn strict_forms(Parameters(forms): Parameters<Forms>) -> Json<Value> {
    Json(json!(forms))
});

/// A value that is mostly what `schema` asks for, and now and then just beside it.
fn near(schema: &Value, rng: &mut Rng) -> Value {
    if rng.u8(..40) == 0 {
        let odd = [
            json!(null),
            json!(true),
            json!("true"),
            json!(2),
            json!("2"),
            json!(""),
            json!([]),
            json!({}),
            json!("[]"),
        ];
        return rng.choice(odd).unwrap();
    }
    if let Some(forms) = schema["anyOf"].as_array() {
        return near(rng.choice(forms).unwrap(), rng);
    }
    if let Some(names) = schema["enum"].as_array() {
        let name = rng.choice(names).unwrap().as_str().unwrap();
        return if rng.u8(..20) == 0 { name.to_uppercase() } else { name.to_owned() }.into();
    }
    let between = |min: &str, max: &str, rng: &mut Rng| {
        let min = schema[min].as_f64().unwrap_or(0.0);
        let max = schema[max].as_f64().unwrap();
        match rng.u8(..30) {
            0 => min - 1.0,
            1 => max + 1.0,
            _ => min + f64::from(rng.u8(..=(max - min) as u8)),
        }
    };
    match schema["type"].as_str().unwrap() {
        "null" => Value::Null,
        "boolean" => rng.bool().into(),
        "number" => between("minimum", "maximum", rng).into(),
        "integer" => match (between("minimum", "maximum", rng), rng.u8(..30)) {
            (number, 0) => (number + 0.5).into(),
            (number, 1..4) => number.into(),
            (number, _) => (number as i64).into(),
        },
        "string" => {
            let length = between("minLength", "maxLength", rng) as usize;
            (0..length)
                .map(|_| {
                    rng.choice("aaaab1é語😀\"aaaaaaaaaaaaaaaaaaa ".chars().collect::<Vec<_>>())
                        .unwrap()
                })
                .collect::<String>()
                .into()
        }
        "array" => (0..between("minItems", "maxItems", rng) as usize)
            .map(|_| near(&schema["items"], rng))
            .collect(),
        _ if schema["propertyNames"].is_object() => {
            let entries = between("minProperties", "maxProperties", rng) as usize;
            let entry = |_| {
                let key = near(&schema["propertyNames"], rng).as_str().unwrap_or("k").to_owned();
                (key, near(&schema["additionalProperties"], rng))
            };
            Value::Object((0..entries).map(entry).collect())
        }
        _ => {
            let mut object = json!({});
            for (name, property) in schema["properties"].as_object().unwrap() {
                let is_required =
                    schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
                if rng.u8(..40) < if is_required { 39 } else { 20 } {
                    let name = if rng.u8(..60) == 0 { name.to_uppercase() } else { name.clone() };
                    object[name] = near(property, rng);
                }
            }
            object
        }
    }
}

/// Equal as JSON, where `2.0` is `2` and a set has no order.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(canonical).collect();
            items.sort_by_key(|item| item.as_str().map(str::to_owned));
            items.into()
        }
        Value::Object(map) => {
            map.iter().map(|(key, value)| (key.clone(), canonical(value))).collect()
        }
        other => other.clone(),
    }
}

#[tokio::test]
async fn a_strict_tool_accepts_exactly_its_schema_and_repair_changes_nothing_valid() {
    assert_agreement(tools![lenient, strict], "lenient", "strict").await;
}

#[tokio::test]
async fn that_holds_for_flattened_untagged_and_nullable_forms_too() {
    assert_agreement(tools![lenient_forms, strict_forms], "lenient_forms", "strict_forms").await;
}

async fn assert_agreement(tools: ToolSet, lenient: &str, strict: &str) {
    let session = Session::of(tools).await;
    let schema = session.listed(strict).await["inputSchema"].clone();
    assert_eq!(schema, session.listed(lenient).await["inputSchema"]);
    let judge = jsonschema::validator_for(&schema).unwrap();

    let mut rng = Rng::with_seed(7);
    let mut valid = 0;
    let mut invalid = 0;
    let mut repaired = 0;
    for sent in
        std::iter::repeat_with(|| near(&schema, &mut rng)).filter(Value::is_object).take(2_000)
    {
        let strict = session.call(strict, sent.clone()).await;
        let lenient = session.call(lenient, sent.clone()).await;
        assert_eq!(!strict.is_error(), judge.is_valid(&sent), "{sent}: {}", strict.text());
        if judge.is_valid(&sent) {
            valid += 1;
            assert_eq!(lenient.json(), strict.json(), "{sent}");
            assert_eq!(canonical(&lenient.json()["value"]), canonical(&sent));
        } else if lenient.is_error() {
            invalid += 1;
            assert_eq!(lenient.failure()["stage"], "validation", "{sent}");
        } else {
            repaired += 1;
            assert!(
                judge.is_valid(&lenient.json()["value"]),
                "{sent} was repaired to {}",
                lenient.text()
            );
        }
    }
    assert!(
        valid > 300 && invalid > 400 && repaired > 40,
        "{valid} valid, {invalid} invalid, {repaired} repaired"
    );
}
