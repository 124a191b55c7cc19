//! The calls of all replicas, counted in Redis. docs/redis.md has the format.

use std::sync::LazyLock;
use std::time::Duration;

use redis::Script;
use uuid::Uuid;

use super::Redis;
use crate::contract::Rate;
use crate::tasks::rates::RateStore;
use crate::tasks::store::StoreFuture;

/// It is part of the name, so that releases which differ on it can run side by side.
const VERSION: &str = "1";

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("rate.lua")));

impl RateStore for Redis {
    fn count<'a>(
        &'a self,
        tool: &'a str,
        owner: Option<&'a str>,
        rate: Rate,
    ) -> StoreFuture<'a, Option<Duration>> {
        let mut script = SCRIPT.prepare_invoke();
        script.key(format!("{}:rate:{VERSION}:{tool}:{}", self.prefix, owner.unwrap_or("all")));
        script.arg(rate.calls);
        script.arg(rate.per.as_millis() as u64);
        script.arg(Uuid::new_v4().simple().to_string());
        Box::pin(async move {
            let wait: Option<u64> = self.invoke(&script).await?;
            Ok(wait.map(Duration::from_millis))
        })
    }
}
