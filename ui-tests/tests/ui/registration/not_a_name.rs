use failure_first::prelude::*;

fn main() {
    let _ = tools!["search"];
}
