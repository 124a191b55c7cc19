//! Kept results in Redis, and version 1 of their format. docs/redis.md describes it.
//!
//! A result is a hash and a string. The string is read by ranges, so a page costs only its bytes.

use std::ops::Range;
use std::sync::LazyLock;

use redis::{AsyncCommands, Script};

use super::Redis;
use super::format::Hash;
use crate::output::kept::{Form, Layout};
use crate::tasks::results::{ResultRecord, ResultStore};
use crate::tasks::store::StoreFuture;
use crate::tasks::wording;

/// A release that changes the meaning of a field raises this, and still reads the old.
const VERSION: &str = "1";

static PUT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("put_result.lua")));

impl Redis {
    fn record_key(&self, id: &str) -> String {
        format!("{}:result:{id}", self.prefix)
    }

    fn text_key(&self, id: &str) -> String {
        format!("{}:result-text:{id}", self.prefix)
    }
}

impl ResultStore for Redis {
    fn put(&self, record: ResultRecord, text: String) -> StoreFuture<'_, bool> {
        let mut script = PUT.prepare_invoke();
        script.key(self.record_key(&record.id));
        script.key(self.text_key(&record.id));
        script.key(format!("{}:results", self.prefix));
        script.key(format!("{}:result-bytes", self.prefix));
        script.arg(self.settings.retention.as_millis() as u64);
        script.arg(self.settings.result_bytes);
        script.arg(self.settings.result_bytes_per_caller);
        script.arg(record.counted_bytes());
        script.arg(&record.id);
        script.arg(&record.owner);
        script.arg(text);
        script.arg(encode(&record));
        Box::pin(async move { self.invoke(&script).await })
    }

    fn record<'a>(&'a self, id: &'a str) -> StoreFuture<'a, Option<ResultRecord>> {
        Box::pin(async move {
            let key = &self.record_key(id);
            let get = || async move { self.connection().await?.hgetall(key).await };
            let hash: Hash = self.request(get).await?;
            if hash.is_empty() {
                return Ok(None);
            }
            decode(id, &hash).map(Some).ok_or_else(wording::result_unreadable)
        })
    }

    fn bytes<'a>(&'a self, id: &'a str, range: Range<u64>) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move {
            let key = &self.text_key(id);
            let first = range.start as isize;
            let last = range.end as isize - 1;
            let get = || async move { self.connection().await?.getrange(key, first, last).await };
            let bytes: Vec<u8> = self.request(get).await?;
            // A key that has gone reads as an empty string.
            Ok((bytes.len() as u64 == range.end - range.start).then_some(bytes))
        })
    }
}

fn encode(record: &ResultRecord) -> Vec<(&'static str, String)> {
    let Form { len, page_bytes, layout, is_plain, is_partial } = record.form;
    let layout = match layout {
        Layout::Text => "text",
        Layout::Lines => "lines",
    };
    let mut fields = vec![
        ("version", VERSION.to_owned()),
        ("owner", record.owner.clone()),
        ("tool", record.tool.clone()),
        ("bytes", len.to_string()),
        ("page_bytes", page_bytes.to_string()),
        ("layout", layout.to_owned()),
    ];
    if is_plain {
        fields.push(("plain", "1".to_owned()));
    }
    if is_partial {
        fields.push(("partial", "1".to_owned()));
    }
    fields
}

/// `None` if the hash is not a result of this version.
fn decode(id: &str, hash: &Hash) -> Option<ResultRecord> {
    let field = |name| hash.get(name).map(String::as_str);
    if field("version")? != VERSION {
        return None;
    }
    let layout = match field("layout")? {
        "text" => Layout::Text,
        "lines" => Layout::Lines,
        _ => return None,
    };
    let form = Form {
        len: field("bytes")?.parse().ok()?,
        page_bytes: Form::page_bytes_for(field("page_bytes")?.parse().ok()?),
        layout,
        is_plain: field("plain").is_some(),
        is_partial: field("partial").is_some(),
    };
    let owner = field("owner")?.to_owned();
    Some(ResultRecord { id: id.to_owned(), owner, tool: field("tool")?.to_owned(), form })
}
