//! The command line. `.ci/outside` checks what the server serves.

use std::process::Command;

#[test]
fn a_missing_address_is_an_error_that_shows_the_usage() {
    let output = Command::new(env!("CARGO_BIN_EXE_conformance")).arg("--http").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("Usage: conformance"), "{message}");
}
