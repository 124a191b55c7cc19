//! What the tools promise, against the committed file.

use failure_first_verify::assert_contract;
use tracker::{Api, Token, TokenSource};

#[tokio::test]
async fn the_contract_has_not_changed() {
    // No tool is called, so there need be no tracker.
    let tokens = TokenSource::Environment(Token::new("unused"));
    let server = tracker::server(Api::new(String::new()), tokens);
    assert_contract(&server, "contract.lock").await;
}
