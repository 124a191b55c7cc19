//! Bodies that end at about their deadline.

use std::time::Duration;

use failure_first::prelude::*;

use crate::stage::Act;

async fn run(number: u32, micros: u64, blocks: bool) -> String {
    let act = Act::start(number);
    let time = Duration::from_micros(micros);
    if blocks {
        std::thread::sleep(time);
    } else {
        tokio::time::sleep(time).await;
    }
    act.done()
}

macro_rules! races {
    ($($tool:ident: $mode:tt, $limit:ident;)*) => {$(
        /// Takes the time that it is given.
        #[failure_first_tool(
            effect(additive),
            timeout($mode, $limit = "20ms"),
            truncate(max_bytes = 2_000),
        )]
        pub async fn $tool(
            /// The name in the journal.
            #[bounds(min = 0, max = 1_000_000)]
            number: u32,
            /// How long to take.
            #[bounds(min = 0, max = 1_000_000)]
            micros: u64,
            /// Whether to spend it on the thread.
            blocks: bool,
        ) -> String {
            run(number, micros, blocks).await
        }
    )*};
}

races! {
    race: cancel, after;
    race_background: async, max_run;
}
