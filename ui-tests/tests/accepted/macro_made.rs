use failure_first::prelude::*;
use serde_json::json;

use super::{answer, out_of_range};

macro_rules! echo {
    ($(#[$doc:meta])* $name:ident($parameter:ident: $ty:ty, $($bound:meta),*) $effect:meta, $wait:literal, $bytes:expr) => {
        $(#[$doc])*
        #[failure_first_tool($effect, timeout(cancel, after = $wait), truncate(max_bytes = $bytes))]
        async fn $name(#[doc = "A value."] #[bounds($($bound),*)] $parameter: $ty) -> String {
            $parameter.to_string()
        }
    };
}

echo!(#[doc = "A number."] number(value: u8, min = 1, max = 2 + 3) effect(read_only), "1m", 2 * 256);
echo!(#[doc = "A text."] text(value: &str, min_len = 1, max_len = 2) effect(additive), "2m", 512);

macro_rules! in_toolbox {
    ($toolbox:ty, $($method:item)*) => {
        #[toolbox]
        impl $toolbox {
            $($method)*
        }
    };
}

struct Library(u8);

in_toolbox! {
    Library,
    const MORE: u8 = 1;

    /// Counts.
    #[failure_first_tool(effect(read_only), timeout(cancel, after = "1m"), truncate(max_bytes = 512))]
    async fn count(&self) -> u8 {
        self.0 + Self::MORE
    }
}

macro_rules! function_with_body {
    ($name:ident, $output:ty, $body:block) => {
        /// Runs a block.
        #[failure_first_tool(effect(read_only), timeout(cancel, after = "1m"), truncate(max_bytes = 512))]
        async fn $name() -> $output $body
    };
}

function_with_body!(seven, Result<u8, Failure>, { Ok(7) });

edition_2021::echo_tool!(from_another_crate);

#[tokio::test]
async fn fragments_of_every_kind_can_make_a_tool() {
    assert_eq!(answer(tools![number], json!({"value": 5})).await, "5");
    assert_eq!(out_of_range(tools![number], json!({"value": 6})).await, ["value"]);
    assert_eq!(answer(tools![text], json!({"value": "ab"})).await, "ab");
    assert_eq!(answer(tools![seven], json!({})).await, 7);
    assert_eq!(answer(Library::tools(Library(2)), json!({})).await, 3);
}

#[tokio::test]
async fn a_macro_can_reach_the_library_through_its_own_crate() {
    assert_eq!(answer(tools![from_another_crate], json!({"number": 9})).await, 9);
}
