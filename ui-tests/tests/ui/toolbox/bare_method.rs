use failure_first::prelude::*;

struct Library;

#[toolbox]
impl Library {
    #[failure_first_tool]
    fn count(&self, shelf: u8) -> u8 {
        shelf
    }
}

fn main() {}
