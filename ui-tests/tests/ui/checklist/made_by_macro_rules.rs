#![allow(unused_variables)]

use failure_first::prelude::*;

macro_rules! getter {
    ($name:ident($key:ident: $ty:ty)) => {
        /// Gets a value.
        #[failure_first_tool(effect(read_only), timeout(async, max_run = "1m"), truncate(max_bytes = 512))]
        async fn $name(#[doc = "The key."] $key: $ty) {}
    };
}

getter!(by_id(id: u32));

fn main() {}
