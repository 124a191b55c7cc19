use failure_first::prelude::*;

struct Library;

#[toolbox]
impl Library {
    fn search(&self) {}
}

fn main() {
    let _ = Library::tools(Library);
}
