//! `Json`, numbers, `bool` and `()`.

use failure_first::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{filler, server};
use crate::released::client::Client;
use crate::released::recording::Recording;

/// Its fields are not in alphabetical order, so that a reply shows whether their order is kept.
#[derive(Serialize, JsonSchema)]
struct Report {
    /// This never shrinks.
    title: String,
    sections: Vec<Text>,
    grade: Option<f32>,
}

pub struct Values;

#[toolbox]
impl Values {
    /// Gives nothing.
    #[failure_first_tool(
        effect(destructive, idempotent, closed_world),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn unit() {}

    /// Gives a boolean.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn boolean() -> bool {
        true
    }

    /// Gives an integer that a float cannot hold.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn integer() -> i64 {
        -(1 << 53) - 1
    }

    /// Divides one by a number.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn reciprocal(
        /// The number.
        #[bounds(min = 0, max = 1e9)]
        of: f64,
    ) -> f64 {
        1.0 / of
    }

    /// Gives a report.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512, keep = ends))]
    async fn report(
        /// The size of its title.
        #[bounds(min = 0, max = 2_000)]
        title: usize,
        /// The size of each section.
        #[bounds(min_items = 0, max_items = 9, each(min = 0, max = 2_000))]
        sections: Vec<usize>,
        /// The size of the advice.
        #[bounds(min = 1, max = 2_000)]
        hint: Option<usize>,
        context: Context,
    ) -> Json<Report> {
        if let Some(size) = hint {
            context.hint(filler(size));
        }
        let sections = sections.into_iter().map(|size| filler(size).into()).collect();
        Json(Report { title: filler(title), sections, grade: Some(0.1) })
    }

    /// Gives a report whose texts have remarks.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn excerpts() -> Json<Report> {
        let part = Text::new("the start").total(5_000).hint("Read the file for the rest.");
        let sections = vec![part, Text::new("some").cut("it was rotated")];
        Json(Report { title: "excerpts".into(), sections, grade: None })
    }

    /// Gives lists within lists.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "2s"),
        truncate(max_bytes = 512)
    )]
    async fn nested(
        /// How deep.
        #[bounds(min = 0, max = 200)]
        levels: u8,
    ) -> Json<Value> {
        Json((0..levels).fold(json!(1), |inner, _| json!([inner])))
    }
}

pub async fn record(recording: &Recording) {
    let mut client = Client::new(recording, server(Values::tools(Values))).await;

    for tool in ["unit", "boolean", "integer", "excerpts"] {
        recording.case(tool);
        client.call(tool, json!({})).await;
    }
    recording.case("a call without arguments");
    client.request("tools/call", json!({"name": "unit"})).await;
    recording.case("floats");
    for number in [1.0, 8.0, 1e9] {
        client.call("reciprocal", json!({"of": number})).await;
    }
    recording.case("a float that JSON does not have");
    client.call("reciprocal", json!({"of": 0})).await;
    recording.case("a value at the limit of depth, and past it");
    client.call("nested", json!({"levels": 100})).await;
    client.call("nested", json!({"levels": 101})).await;

    recording.case("a whole value");
    client.call("report", json!({"title": 3, "sections": [1, 2]})).await;
    recording.case("a value that cannot shrink, at the edge of the budget");
    client.call_at_edges("report", 1..=600, |size| json!({"title": size, "sections": []})).await;
    recording.case("a text field at the edge of the budget");
    client.call_at_edges("report", 1..=600, |size| json!({"title": 3, "sections": [size]})).await;
    recording.case("short texts stay whole, and long ones share the rest");
    client.call("report", json!({"title": 3, "sections": [10, 900, 2_000]})).await;
    recording.case("a text that is squeezed out by the rest");
    client.call_at_edges("report", 1..=600, |size| json!({"title": size, "sections": [900]})).await;
    recording.case("a hint at the edge of its share");
    let with_hint = |size| json!({"title": 3, "sections": [], "hint": size});
    client.call_at_edges("report", 1..=600, with_hint).await;
    recording.case("a shrunk value with a hint and a repair");
    client.call("report", json!({"title": "3", "sections": [900], "hint": 20})).await;
}
