use failure_first::prelude::*;

fn search() {}

fn main() {
    let _ = tools![search];
}
