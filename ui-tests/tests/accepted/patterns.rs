use failure_first::prelude::*;

#[tokio::test]
async fn a_pattern_that_javascript_cannot_read_compiles_and_is_not_published_as_it_is() {
    /// Takes four texts.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "1m"),
        truncate(max_bytes = 512)
    )]
    async fn take(
        /// With a flag.
        #[bounds(min_len = 1, max_len = 9, pattern = "(?i)^[a-z]+$")]
        flag: &str,
        /// With an anchor.
        #[bounds(min_len = 1, max_len = 9, pattern = r"\Aa")]
        anchor: &str,
        /// With a needless escape.
        #[bounds(min_len = 1, max_len = 9, pattern = r"a\-b")]
        escape: &str,
        /// With a POSIX class.
        #[bounds(min_len = 1, max_len = 9, pattern = "[[:alpha:]]")]
        class: &str,
    ) -> String {
        [flag, anchor, escape, class].concat()
    }
    let tools = super::connect(tools![take]).await.tools().await;
    let properties = &tools[0].input_schema["properties"];
    let patterns =
        ["flag", "anchor", "escape", "class"].map(|name| properties[name]["pattern"].as_str());
    assert_eq!(patterns, [None, Some("^a"), Some("a-b"), Some("[A-Za-z]")]);
}
