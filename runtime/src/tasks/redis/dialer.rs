//! Opening a connection to one address, with or without TLS.

use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, ConnectionInfo, RedisResult};

#[cfg(feature = "redis-tls")]
use super::tls::Tls;
use super::url::Url;
use crate::error::Error;

/// A store that takes longer than this to answer counts as down.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

/// The options of a URL that only TLS has a use for.
pub(super) const TLS_OPTIONS: &[&str] = &["ca_file", "cert_file", "key_file"];

#[derive(Clone)]
pub(super) struct Dialer {
    #[cfg(feature = "redis-tls")]
    pub tls: Option<Tls>,
}

impl Dialer {
    pub(super) fn new(url: &Url) -> Result<Self, Error> {
        for name in TLS_OPTIONS {
            if url.option(name)?.is_none() {
                continue;
            }
            // A certificate would only seem to protect the connection.
            if !url.is_tls {
                return Err(Error::new(format_args!(
                    "the task store's URL has {name}, which is for TLS: start it with rediss"
                )));
            }
            if !cfg!(feature = "redis-tls") {
                return Err(url.needs_features());
            }
        }
        Ok(Self {
            #[cfg(feature = "redis-tls")]
            tls: if url.is_tls { Some(Tls::new(url)?) } else { None },
        })
    }

    pub(super) async fn connect(
        &self,
        address: &ConnectionInfo,
    ) -> RedisResult<MultiplexedConnection> {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(None);
        self.client(address)?.get_multiplexed_async_connection_with_config(&config).await
    }

    pub(super) fn client(&self, address: &ConnectionInfo) -> RedisResult<Client> {
        #[cfg(feature = "redis-tls")]
        if let Some(tls) = &self.tls {
            return Client::build_with_tls(address.clone(), tls.prepare());
        }
        Client::open(address.clone())
    }
}
