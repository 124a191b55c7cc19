//! Where the store is: at one address, behind Sentinel, or in a Cluster.

use redis::{ConnectionInfo, RedisResult};

#[cfg(feature = "redis-cluster")]
use super::cluster::{self, Cluster};
use super::dialer::{Dialer, TLS_OPTIONS};
use super::primary::PrimaryConnection;
#[cfg(feature = "redis-sentinel")]
use super::sentinel::Sentinels;
use super::url::{Form, Url};
use crate::error::Error;

/// All that is needed to connect to the store. It holds passwords, so it is not `Debug`.
#[derive(Clone)]
pub(in crate::tasks) struct Location {
    topology: Topology,
    dialer: Dialer,
}

#[derive(Clone)]
enum Topology {
    /// One address, which always leads to the primary.
    Single(ConnectionInfo),
    #[cfg(feature = "redis-sentinel")]
    Sentinel(Sentinels),
    #[cfg(feature = "redis-cluster")]
    Cluster(Cluster),
}

impl Location {
    pub(in crate::tasks) fn parse(url: &str) -> Result<Self, Error> {
        let url = Url::split(url);
        let topology = match url.form {
            Form::Single => Topology::Single(single_address(&url)?),
            #[cfg(feature = "redis-sentinel")]
            Form::Sentinel => Topology::Sentinel(Sentinels::new(&url)?),
            #[cfg(feature = "redis-cluster")]
            Form::Cluster => Topology::Cluster(Cluster::new(&url)?),
            #[cfg(not(all(feature = "redis-sentinel", feature = "redis-cluster")))]
            _ => return Err(url.needs_features()),
        };
        Ok(Self { topology, dialer: Dialer::new(&url)? })
    }

    /// What every key of the server named `server` starts with.
    pub(super) fn key_prefix(&self, server: &str) -> String {
        match self.topology {
            #[cfg(feature = "redis-cluster")]
            Topology::Cluster(_) if !cluster::makes_a_hash_tag(server) => {
                format!("failure-first:tag:{{0}}:{{{server}}}")
            }
            _ => format!("failure-first:{{{server}}}"),
        }
    }

    /// Looks for the primary anew, and connects to it.
    pub(super) async fn connect(
        &self,
        #[cfg_attr(not(feature = "redis-cluster"), expect(unused))] key_prefix: &str,
    ) -> RedisResult<PrimaryConnection> {
        match &self.topology {
            Topology::Single(address) => {
                self.dialer.connect(address).await.map(PrimaryConnection::Direct)
            }
            #[cfg(feature = "redis-sentinel")]
            Topology::Sentinel(sentinels) => {
                sentinels.connect(&self.dialer).await.map(PrimaryConnection::Direct)
            }
            #[cfg(feature = "redis-cluster")]
            Topology::Cluster(cluster) => {
                cluster.connect(&self.dialer, key_prefix).await.map(PrimaryConnection::Cluster)
            }
        }
    }

    /// Calls `on_failover` whenever a new primary is announced. Only sentinels announce one.
    pub(super) async fn watch(
        &self,
        #[cfg_attr(not(feature = "redis-sentinel"), expect(unused))] on_failover: impl Fn(),
    ) {
        #[cfg(feature = "redis-sentinel")]
        if let Topology::Sentinel(sentinels) = &self.topology {
            sentinels.watch(&self.dialer, on_failover).await;
        }
    }
}

fn single_address(url: &Url) -> Result<ConnectionInfo, Error> {
    let address = url.address()?;
    // Without TLS, the options are the `redis` crate's alone, and it ignores an unknown one.
    if url.is_tls && cfg!(feature = "redis-tls") {
        if matches!(address.addr(), redis::ConnectionAddr::TcpTls { insecure: true, .. }) {
            return Err(Error::new(
                "the task store's URL ends in #insecure, but certificates are always checked: \
                 write ?ca_file=PATH in its place, with the path of the store's CA",
            ));
        }
        url.check_options(&[TLS_OPTIONS, &["protocol"]].concat())?;
    }
    Ok(address)
}
