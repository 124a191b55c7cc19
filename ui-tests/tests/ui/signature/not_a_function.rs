use failure_first::prelude::*;

#[failure_first_tool]
struct Search;

fn main() {
    let _ = Search;
}
