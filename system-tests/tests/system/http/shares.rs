//! With a cap on each caller's running calls, none can take all the sessions or open requests.

use failure_first::Http;
use serde_json::json;

use super::sessions::is_open;
use super::shop::Shop;
use crate::rig::Revision::{Modern, Older};
use crate::rig::{Exchange, until};

fn open(http: Http) -> Shop {
    Shop::open(|server| server.with_http(http).with_max_running_per_caller(1))
}

#[track_caller]
fn assert_too_many(refusal: Exchange, words: &str) {
    assert_eq!((refusal.status(), refusal.header("retry-after")), (429, Some("1")));
    let text = refusal.text();
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_callers_new_session_ends_only_one_of_its_own() {
    let shop = open(Http::new().max_sessions(20));
    let connect = |caller: &str| shop.client(Older).named(caller).connect();
    let ada = connect("ada");
    let flood: Vec<_> = (0..25).map(|_| connect("mallory")).collect();
    assert!(is_open(&ada));
    assert_eq!(flood.iter().filter(|session| is_open(session)).count(), 2);

    let _streams = [flood[23].listen(), flood[24].listen()];
    assert_too_many(shop.client(Older).named("mallory").hello(), "You have 2 sessions in use");
    assert!(is_open(&connect("ada")));
}

#[test]
fn a_caller_has_a_tenth_of_the_open_requests() {
    let shop = open(Http::new().max_connections(30));
    let mallory = shop.client(Older).named("mallory");
    let sessions = [(); 3].map(|()| mallory.connect());
    let streams = sessions.each_ref().map(|session| session.listen());
    assert_too_many(mallory.hello(), "You have 3 requests and streams open");
    shop.client(Modern).named("ada").call("who", json!({})).is("OK");
    drop(streams);
    until("a place", || mallory.hello().status() == 200);
}
