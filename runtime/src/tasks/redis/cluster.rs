//! A store in a Cluster. All of a server's keys have one hash tag, so they are in one slot.

use std::time::Duration;

use redis::aio::ConnectionLike;
use redis::cluster::ClusterClientBuilder;
use redis::cluster_async::ClusterConnection;
use redis::cluster_routing::{Route, RoutingInfo, SingleNodeRoutingInfo, SlotAddr};
use redis::{Cmd, ConnectionInfo, Pipeline, RedisFuture, RedisResult, Value};

use super::dialer::{Dialer, TLS_OPTIONS};
use super::url::Url;
use crate::error::Error;

const DEFAULT_PORT: u16 = 6379;

/// A connect waits for every seed, and then for every node. One that hangs in both rounds must
/// leave time for the request.
const NODE_TIMEOUT: Duration = Duration::from_millis(750);

/// Enough to follow a `MOVED` and an `ASK`. After that, the connection is replaced like any other.
const RETRIES: u32 = 2;

/// The pause before a retry after `TRYAGAIN` or `CLUSTERDOWN`, in milliseconds.
const RETRY_PAUSE: u64 = 20;

#[derive(Clone)]
pub(super) struct Cluster {
    /// The nodes that are asked for the others.
    seeds: Vec<ConnectionInfo>,
}

/// Sends every command to the primary of one slot. By itself, a cluster connection sends
/// `SCRIPT LOAD` to all nodes, and fails if any of them is down.
#[derive(Clone)]
pub(super) struct SlotConnection {
    cluster: ClusterConnection,
    route: Route,
}

/// Whether keys that start with `{server}` share a slot. An empty pair of braces is no hash tag.
pub(super) fn makes_a_hash_tag(server: &str) -> bool {
    !server.is_empty() && !server.starts_with('}')
}

impl Cluster {
    pub(super) fn new(url: &Url) -> Result<Self, Error> {
        let seeds = url.addresses(DEFAULT_PORT, url.path)?;
        url.check_options(TLS_OPTIONS)?;
        Ok(Self { seeds })
    }

    pub(super) async fn connect(
        &self,
        #[cfg_attr(not(feature = "redis-tls"), expect(unused))] dialer: &Dialer,
        key_prefix: &str,
    ) -> RedisResult<SlotConnection> {
        let builder = ClusterClientBuilder::new(self.seeds.clone())
            .connection_timeout(NODE_TIMEOUT)
            .retries(RETRIES)
            .min_retry_wait(RETRY_PAUSE)
            .max_retry_wait(RETRY_PAUSE);
        #[cfg(feature = "redis-tls")]
        let builder = match &dialer.tls {
            Some(tls) => builder.certs(tls.prepare()),
            None => builder,
        };
        let cluster = builder.build()?.get_async_connection().await?;
        Ok(SlotConnection { cluster, route: Route::with_key(key_prefix, SlotAddr::Master) })
    }
}

impl ConnectionLike for SlotConnection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        let routing = RoutingInfo::SingleNode(SingleNodeRoutingInfo::SpecificNode(self.route));
        Box::pin(self.cluster.route_command(command.clone(), routing))
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        let routing = SingleNodeRoutingInfo::SpecificNode(self.route);
        Box::pin(self.cluster.route_pipeline(pipeline.clone(), offset, count, routing))
    }

    fn get_db(&self) -> i64 {
        self.cluster.get_db()
    }
}
