//! One test binary, since linking is the slow part.

#![deny(warnings, missing_docs)]

mod accepted;
mod coverage;
mod lints;
mod paste;
mod scratch;

/// After a change of wording, run with `TRYBUILD=overwrite` and read the difference.
#[test]
fn mistakes_give_the_recorded_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
