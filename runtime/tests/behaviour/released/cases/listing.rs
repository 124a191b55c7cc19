//! What a server says of itself and of its tools.

use failure_first::ToolSet;
use serde_json::json;

use super::arguments::Arguments;
use super::batches::Batches;
use super::failures::Failures;
use super::jobs::Jobs;
use super::limits::Limits;
use super::lists::Lists;
use super::media::Pictures;
use super::plain::Plain;
use super::stops::Stops;
use super::texts::Texts;
use super::values::Values;
use super::{groups, server};
use crate::released::client::{Client, initialize_params};
use crate::released::recording::Recording;

/// Tools with every kind of bound and of limit, which bring all the built-in tools with them.
fn bounded() -> ToolSet {
    Arguments::tools(Arguments).and(Limits::tools(Limits)).and(groups::on_demand())
}

fn all() -> ToolSet {
    bounded()
        .and(Lists::tools(Lists))
        .and(Texts::tools(Texts))
        .and(Values::tools(Values))
        .and(Batches::tools(Batches))
        .and(Pictures::tools(Pictures))
        .and(Failures::tools(Failures))
        .and(Stops::tools(Stops::default()))
        .and(Jobs::tools(Jobs::default()))
}

pub async fn record(recording: &Recording) {
    let with_a_handle = server(ToolSet::new());
    drop(with_a_handle.handle());
    let introductions = [
        ("without tasks", server(Values::tools(Values))),
        ("with tasks and instructions", server(bounded()).with_instructions("Search first.")),
        ("with a handle", with_a_handle),
        ("around a handler", server(ToolSet::new()).wrapping(Plain::default())),
    ];
    for (name, server) in introductions {
        recording.case(&format!("initialize and discover, {name}"));
        let mut client = Client::unopened(recording, server.clone());
        client.request("initialize", initialize_params(json!({}))).await;
        let mut client = Client::modern(recording, server, json!({}));
        client.request("server/discover", json!({})).await;
    }

    let lists = [
        ("all tools", server(all())),
        ("without bound keywords", server(bounded()).without_bound_keywords()),
        ("without contract meta", server(bounded()).without_contract_meta()),
    ];
    for (name, server) in lists {
        recording.case(name);
        Client::new(recording, server).await.request("tools/list", json!({})).await;
    }

    recording.case("the list on revision 2026-07-28");
    let mut client = Client::modern(recording, server(groups::on_demand()), json!({}));
    client.request("tools/list", json!({})).await;
}
