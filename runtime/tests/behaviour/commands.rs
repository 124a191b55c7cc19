//! A program that does not simply exit. Process groups and deadlines are in the system tests.

use failure_first::prelude::*;

#[tokio::test]
async fn a_signal_is_named_in_place_of_the_exit_code() {
    let command = Context::default().command("sh").args(["-c", "kill -9 $$"]);
    let output = command.output().await.unwrap();
    assert_eq!((output.exit_code, output.signal), (None, Some(9)));
}

#[test]
fn a_program_that_cannot_start_is_named() {
    for (program, start) in [
        ("./no-such-program", "EXEC_NOT_FOUND: the program './no-such-program'"),
        ("./Cargo.toml", "EXEC_DENIED: the program './Cargo.toml'"),
    ] {
        let failure = Context::default().command(program).output_blocking().unwrap_err();
        assert!(failure.to_string().starts_with(start), "{failure}");
    }
}
