//! The Rust in the manual, compiled and run as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    adoption: "docs/adoption.md",
    attribute: "docs/attribute.md",
    deploying: "docs/deploying.md",
    http: "docs/http.md",
    limits: "docs/limits.md",
    parameters: "docs/parameters.md",
    redis: "docs/redis.md",
    replies: "docs/replies.md",
    server: "docs/server.md",
    stdio: "docs/stdio.md",
    tasks: "docs/tasks.md",
    telemetry: "docs/telemetry.md",
}
