//! A store behind Sentinel: finding its primary, and hearing of a new one.

use std::time::Duration;

use futures::StreamExt;
use futures::future::join_all;
use redis::aio::MultiplexedConnection;
use redis::sentinel::{SentinelClient, SentinelClientBuilder, SentinelServerType};
use redis::{ConnectionInfo, RedisConnectionInfo, RedisResult};
use tokio::time::{sleep, timeout};

use super::dialer::{Dialer, TIMEOUT, TLS_OPTIONS};
use super::url::Url;
use crate::error::Error;

const DEFAULT_PORT: u16 = 26379;

/// Where a sentinel announces a failover, as `NAME OLD-HOST OLD-PORT NEW-HOST NEW-PORT`.
const FAILOVERS: &str = "+switch-master";

/// How long to wait before listening again to a sentinel that has gone.
const LISTEN_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct Sentinels {
    /// At least one. All have the same credentials.
    addresses: Vec<ConnectionInfo>,
    /// What they call the primary.
    name: String,
    /// The primary's credentials and database.
    primary: RedisConnectionInfo,
}

impl Sentinels {
    pub(super) fn new(url: &Url) -> Result<Self, Error> {
        let (name, database) = url.path.split_once('/').unwrap_or((url.path, ""));
        let hosts = url.addresses(DEFAULT_PORT, database)?;
        if name.is_empty() {
            return Err(url.unusable("it lacks the NAME that the sentinels have for the primary"));
        }
        url.check_options(&[TLS_OPTIONS, &["sentinel_username", "sentinel_password"]].concat())?;

        let mut login = RedisConnectionInfo::default();
        if let Some(username) = url.option("sentinel_username")? {
            login = login.set_username(username);
        }
        if let Some(password) = url.option("sentinel_password")? {
            login = login.set_password(password);
        }
        let primary = hosts[0].redis_settings().clone();
        let addresses = hosts.into_iter().map(|host| host.set_redis_settings(login.clone()));
        Ok(Self { addresses: addresses.collect(), name: url.decode(name)?, primary })
    }

    /// Connects to the first server that a sentinel names and that says itself that it is a primary.
    pub(super) async fn connect(&self, dialer: &Dialer) -> RedisResult<MultiplexedConnection> {
        let primary = self.client(dialer)?.async_get_client().await?;
        dialer.connect(primary.get_connection_info()).await
    }

    /// Calls `on_failover` for each announcement, and never returns.
    ///
    /// An old primary that is alive takes writes for some ten seconds more, and then drops them all.
    /// No error would lead away from it.
    pub(super) async fn watch(&self, dialer: &Dialer, on_failover: impl Fn()) {
        let on_failover = &on_failover;
        let watches = self.addresses.iter().map(|sentinel| async move {
            loop {
                // Without announcements, the old primary is left once it fails or is demoted.
                _ = self.listen(sentinel, dialer, on_failover).await;
                sleep(LISTEN_PAUSE).await;
            }
        });
        join_all(watches).await;
    }

    /// Returns when the sentinel has gone.
    async fn listen(
        &self,
        sentinel: &ConnectionInfo,
        dialer: &Dialer,
        on_failover: &impl Fn(),
    ) -> RedisResult<()> {
        let subscribe = async {
            let mut subscription = dialer.client(sentinel)?.get_async_pubsub().await?;
            subscription.subscribe(FAILOVERS).await?;
            RedisResult::Ok(subscription)
        };
        let subscription = timeout(TIMEOUT, subscribe).await.map_err(std::io::Error::from)??;
        let mut announcements = subscription.into_on_message();
        while let Some(announcement) = announcements.next().await {
            let text: String = announcement.get_payload()?;
            if text.split(' ').next() == Some(&self.name) {
                on_failover();
            }
        }
        Ok(())
    }

    fn client(
        &self,
        #[cfg_attr(not(feature = "redis-tls"), expect(unused))] dialer: &Dialer,
    ) -> RedisResult<SentinelClient> {
        let addresses = self.addresses.iter().map(|sentinel| sentinel.addr().clone());
        let mut builder =
            SentinelClientBuilder::new(addresses, &self.name, SentinelServerType::Master)?
                .set_client_to_redis_db(self.primary.db());
        if let Some(username) = self.primary.username() {
            builder = builder.set_client_to_redis_username(username);
        }
        if let Some(password) = self.primary.password() {
            builder = builder.set_client_to_redis_password(password);
        }

        let login = self.addresses[0].redis_settings();
        if let Some(username) = login.username() {
            builder = builder.set_client_to_sentinel_username(username);
        }
        if let Some(password) = login.password() {
            builder = builder.set_client_to_sentinel_password(password);
        }

        #[cfg(feature = "redis-tls")]
        if let Some(tls) = &dialer.tls {
            let certificates = tls.prepare();
            builder = builder
                .set_client_to_sentinel_certificates(certificates.clone())
                .set_client_to_redis_tls_mode(redis::TlsMode::Secure)
                .set_client_to_redis_certificates(certificates);
        }
        builder.build()
    }
}
