//! What the tools promise, against the committed files.

use std::path::Path;

use failure_first_verify::assert_contract;
use workspace::Options;

#[tokio::test]
async fn the_contract_has_not_changed() {
    for (plain, file) in [(false, "contract.lock"), (true, "contract-plain.lock")] {
        let options = Options { allow_commands: true, plain, ..Options::default() };
        let server = workspace::server(Path::new("."), options).unwrap();
        // The real instructions name the root, which differs from one machine to the next.
        assert_contract(&server.with_instructions(""), file).await;
    }
}
