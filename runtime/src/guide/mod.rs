//! The manual. These modules hold no code, and exist only in the documentation.
//!
//! | To | Read |
//! |---|---|
//! | start | [`tutorial`], [`recipes`], or [`adoption`] if you have an rmcp server |
//! | declare a tool | [`attribute`], [`parameters`], [`returns`], [`context`] |
//! | see what the model gets | [`replies`], [`tasks`] |
//! | serve | [`server`], [`stdio`], [`http`] |
//! | run it for many users | [`deploying`], [`limits`], [`redis`], [`telemetry`] |
//! | test | [`test_client`], [`verify`], [`contract`], [`audit`] |
//!
//! # Only in the repository
//!
//! A link that led you here is to something that the crate's package does not have. The example
//! servers are in the repository's `examples/`. The measurements and the pages for contributors
//! are in its `docs/`.

// Each page here is a symbolic link into docs/, which `cargo package` replaces with the file.
// `.ci/links` writes links.md, and says why. The doctests do without that file, so that a failure
// has the line number of its page.
macro_rules! pages {
    ($($(#[$condition:meta])? $name:ident: $file:literal,)*) => {$(
        $(#[$condition])?
        #[cfg_attr(not(doctest), doc = include_str!("links.md"))]
        #[doc = include_str!($file)]
        pub mod $name {}
    )*};
}

pages! {
    adoption: "adoption.md",
    attribute: "attribute.md",
    audit: "audit.md",
    context: "context.md",
    deploying: "deploying.md",
    http: "http.md",
    limits: "limits.md",
    parameters: "parameters.md",
    redis: "redis.md",
    replies: "replies.md",
    returns: "returns.md",
    server: "server.md",
    stdio: "stdio.md",
    tasks: "tasks.md",
    telemetry: "telemetry.md",
    test_client: "test-client.md",

    // `.ci/package` runs the code of this page.
    #[cfg(not(doctest))] tutorial: "tutorial.md",
    // examples/recipes runs the code of this one.
    #[cfg(not(doctest))] recipes: "recipes.md",
    // These two are doctests of failure-first-verify.
    #[cfg(not(doctest))] contract: "contract.md",
    #[cfg(not(doctest))] verify: "verify.md",
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod readme {}
