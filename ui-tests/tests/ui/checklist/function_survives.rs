use failure_first::prelude::*;

#[failure_first_tool(effect(read_only), timeout(cancel, after = "2s"), truncate(max_bytes = 512))]
async fn double(
    /// The number.
    #[bounds(min = 0, max = 10)]
    number: u8,
) -> u8 {
    number * 2
}

async fn caller() -> u8 {
    double(4).await
}

fn main() {
    let _ = tools![double];
}
