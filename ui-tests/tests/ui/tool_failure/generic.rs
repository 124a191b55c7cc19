use failure_first::prelude::*;

#[derive(ToolFailure)]
enum Problem<E> {
    #[failure(internal)]
    Broken(E),
}

fn main() {}
