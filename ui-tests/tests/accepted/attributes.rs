use failure_first::prelude::*;
use serde_json::json;

use super::{answer, connect, out_of_range};

#[tokio::test]
async fn cfg_removes_tools_and_parameters() {
    /// Is not there.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    #[cfg(not(test))]
    async fn absent(bare: Undefined) {}

    /// Gives back a number.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    #[cfg(test)]
    async fn present(
        #[cfg(not(test))] bare: Undefined,
        #[cfg(test)]
        /// A value.
        #[bounds(min = 0, max = 9)]
        number: u8,
    ) -> u8 {
        number
    }
    let set = tools![
        #[cfg(not(test))]
        absent,
        #[cfg(test)]
        present
    ];
    assert!(set.names().eq(["present"]));
    assert_eq!(answer(set, json!({"number": 4})).await, 4);
}

#[tokio::test]
async fn cfg_removes_methods_their_parameters_and_fields() {
    #[derive(ToolInput)]
    struct Options {
        #[cfg(not(test))]
        bare: Undefined,
        /// A value.
        exact: bool,
    }

    struct Library;

    #[toolbox]
    impl Library {
        #[cfg(not(test))]
        #[failure_first_tool]
        fn absent(&self, bare: Undefined) {}

        /// Gives back an option.
        #[failure_first_tool(
            effect(read_only),
            timeout(cancel, after = "1m"),
            truncate(max_bytes = 512)
        )]
        async fn present(
            &self,
            #[cfg(not(test))] bare: &mut Undefined,
            /// A value.
            options: Options,
        ) -> bool {
            options.exact
        }
    }
    assert!(Library::tools(Library).names().eq(["present"]));
    assert_eq!(answer(Library::tools(Library), json!({"options": {"exact": true}})).await, true);
}

#[tokio::test]
async fn instrument_can_stand_above_or_below() {
    #[tracing::instrument]
    /// Gives back a number.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn above(
        /// A value.
        #[bounds(min = 0, max = 9)]
        number: u8,
    ) -> u8 {
        number
    }

    /// Gives back a number.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    #[tracing::instrument(err)]
    async fn below(
        /// A value.
        #[bounds(min = 0, max = 9)]
        number: u8,
    ) -> Result<u8, Failure> {
        Ok(number)
    }

    struct Library;

    #[toolbox]
    impl Library {
        #[tracing::instrument(skip(self))]
        /// Gives back a number.
        #[failure_first_tool(
            effect(read_only),
            timeout(cancel, after = "1m"),
            truncate(max_bytes = 512)
        )]
        async fn method(
            &self,
            /// A value.
            #[bounds(min = 0, max = 9)]
            number: u8,
        ) -> u8 {
            number
        }
    }
    for set in [tools![above], tools![below], Library::tools(Library)] {
        assert_eq!(answer(set.clone(), json!({"number": 9})).await, 9);
        assert_eq!(out_of_range(set, json!({"number": 10})).await, ["number"]);
    }
}

#[tokio::test]
async fn docs_can_come_from_macros_and_a_tool_can_be_deprecated() {
    #[doc = include_str!("description.md")]
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    #[deprecated]
    async fn negate(#[doc = concat!("The ", "flag.")] flag: bool) -> bool {
        !flag
    }
    #[expect(deprecated)]
    let listed = connect(tools![negate]).await.tools().await.remove(0);
    assert!(listed.description.unwrap().starts_with("Negates a flag."));
    assert_eq!(listed.input_schema["properties"]["flag"]["description"], "The flag.");
}
