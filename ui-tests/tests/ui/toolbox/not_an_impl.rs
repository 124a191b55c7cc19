use failure_first::prelude::*;

#[toolbox]
struct Library;

fn main() {}
