//! Replies that come whole, with the types whose schemas clients most often stumble on.

use std::collections::BTreeMap;

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::assets::{PIXEL, SILENCE};

pub fn tools() -> ToolSet {
    tools![drawing, any_json, maybe, negate, divide, is_even, nothing, media, link]
}

#[derive(Serialize, JsonSchema)]
struct Drawing {
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip)]
    _revision: u32,
    colour: Option<Colour>,
    shapes: Vec<Shape>,
    events: Vec<Event>,
    extra: Value,
    sizes: BTreeMap<&'static str, u64>,
    layer: Layer,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Colour {
    DarkRed,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Point,
    Circle(f64),
    Line(i32, i32),
    Square { side: u8 },
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Event {
    Created,
    Renamed { to: String },
}

#[derive(Serialize, JsonSchema)]
struct Layer {
    name: &'static str,
    children: Vec<Layer>,
    mask: Option<Box<Layer>>,
}

/// Describes a drawing.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 2000))]
async fn drawing(
    /// Whether anything has been drawn.
    filled: bool,
) -> Json<Drawing> {
    let layer = |name| Layer { name, children: Vec::new(), mask: None };
    let blank = Drawing {
        title: None,
        author: None,
        tags: Vec::new(),
        _revision: 7,
        colour: None,
        shapes: Vec::new(),
        events: Vec::new(),
        extra: Value::Null,
        sizes: BTreeMap::new(),
        layer: layer("base"),
    };
    if !filled {
        return Json(blank);
    }
    Json(Drawing {
        title: Some("Plan".into()),
        author: Some("anonymous".into()),
        tags: vec!["draft".into()],
        colour: Some(Colour::DarkRed),
        shapes: vec![
            Shape::Point,
            Shape::Circle(1.5),
            Shape::Line(-1, 1),
            Shape::Square { side: 2 },
        ],
        events: vec![Event::Created, Event::Renamed { to: "Plan".into() }],
        extra: json!([1, "two", {"three": null}]),
        sizes: [("png", 69)].into(),
        layer: Layer {
            children: vec![layer("ink")],
            mask: Some(Box::new(layer("frame"))),
            ..layer("base")
        },
        ..blank
    })
}

/// Parses JSON text.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn any_json(
    /// The text to parse.
    #[bounds(min_len = 1, max_len = 2000)]
    text: String,
) -> Result<Json<Value>, Failure> {
    serde_json::from_str(&text).map(Json).or_rejected("Send valid JSON.")
}

/// Gives back its argument, or null.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn maybe(
    /// Any digit.
    #[bounds(min = 0, max = 9)]
    digit: Option<u8>,
) -> Json<Option<u8>> {
    Json(digit)
}

/// Changes the sign of a number.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn negate(
    /// The number.
    #[bounds(min = -1000, max = 1000)]
    number: i64,
) -> i64 {
    -number
}

/// Divides one number by another.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn divide(
    /// The number above the line.
    #[bounds(min = -1000, max = 1000)]
    dividend: f64,
    /// The number below the line.
    #[bounds(min = -1000, max = 1000)]
    divisor: f64,
) -> f64 {
    dividend / divisor
}

/// Says whether a number is even.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn is_even(
    /// The number.
    #[bounds(min = 0, max = 1000)]
    number: u32,
) -> bool {
    number.is_multiple_of(2)
}

/// Does nothing.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn nothing() {}

/// Gives an image and a sound.
#[failure_first_tool(
    effect(read_only),
    timeout(cancel, after = "20s"),
    truncate(max_bytes = 1000),
    plain = false
)]
async fn media() -> Media {
    Media::image(PIXEL, "image/png").and(Media::audio(SILENCE, "audio/wav")).hint("Both are tiny.")
}

/// Gives a link to a resource.
#[failure_first_tool(effect(read_only), timeout(cancel, after = "20s"), truncate(max_bytes = 512))]
async fn link() -> Link {
    Link::new("test://static-text", "static-text").mime_type("text/plain")
}
