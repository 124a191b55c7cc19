//! What every server in the comparison shares: the tool's work, its data and the HTTP listener.

use std::io;
use std::net::SocketAddr;
use std::sync::LazyLock;

use axum::serve::ListenerExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The arguments of `find_rules`, for the SDKs that take them as one struct.
#[derive(Deserialize, JsonSchema)]
pub struct Query {
    /// How the name starts.
    #[schemars(length(min = 1, max = 100))]
    pub prefix: String,
    /// Leave out rules that score lower.
    #[schemars(range(max = 10))]
    pub min_score: u8,
    /// The most rules to return.
    #[schemars(range(min = 1, max = 100))]
    pub limit: usize,
}

/// One item of a reply: about 130 bytes of JSON.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Rule {
    id: u32,
    name: String,
    summary: String,
    tags: Vec<String>,
    score: u8,
}

/// The envelope that failure-first puts around a list, so that the peers send the same data.
#[derive(Serialize, JsonSchema)]
pub struct Found {
    complete: bool,
    returned: usize,
    total: usize,
    items: Vec<Rule>,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |id| Rule {
        id,
        name: format!("rule-{id:03}"),
        summary: format!("Check the result of step {id} before you go on to the next."),
        tags: vec!["review".into(), "errors".into()],
        score: (id % 10) as u8 + 1,
    };
    (0..50).map(rule).collect()
});

/// The body of `find_rules` on every server.
pub fn find(prefix: &str, min_score: u8) -> Vec<Rule> {
    let is_match = |rule: &&Rule| rule.score >= min_score && rule.name.starts_with(prefix);
    RULES.iter().filter(is_match).cloned().collect()
}

impl Query {
    /// [`find`], with the limit and the envelope applied by hand.
    pub fn answer(&self) -> Found {
        let mut items = find(&self.prefix, self.min_score);
        let total = items.len();
        items.truncate(self.limit);
        Found { complete: items.len() == total, returned: items.len(), total, items }
    }
}

/// Serves on a free loopback port, which it prints. One listener for all, as an SDK's own may
/// leave Nagle's algorithm on, and a streamed reply would then wait for a delayed ACK.
pub async fn serve_http(router: axum::Router) -> io::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?.port());
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>()).await
}
