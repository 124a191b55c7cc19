//! The replicas' confirmation key in Redis. docs/redis.md describes it.

use std::sync::LazyLock;

use redis::Script;

use super::Redis;
use crate::contract::Failure;

/// It is part of the name, so that releases which differ on it can run side by side.
const VERSION: &str = "1";

/// It reads first, so that a full store still gives out the key that it has.
const GET_OR_SET: &str = "
    local key = redis.call('GET', KEYS[1])
    if key then return key end
    redis.call('SET', KEYS[1], ARGV[1])
    return ARGV[1]";

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(GET_OR_SET));

impl Redis {
    pub(super) async fn agree_on_key(&self, offer: &str) -> Result<String, Failure> {
        let mut script = SCRIPT.prepare_invoke();
        script.key(format!("{}:confirmation-key:{VERSION}", self.prefix));
        script.arg(offer);
        self.invoke(&script).await
    }
}
