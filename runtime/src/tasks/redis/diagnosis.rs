//! What the log says of an error from the store: its cause, and for a mistake in the set-up, the fix.

use redis::RedisError;

/// Words in an error, and what to do about it. The first that is found counts. The `redis` crate
/// passes on many causes only as text.
const FIXES: &[(&str, &str)] = &[
    ("UnknownIssuer", "Name the CA of the store's certificate in the URL, as ?ca_file=PATH"),
    (
        "not valid for name",
        "Use a host that the certificate names, and have sentinels and nodes announce such hosts",
    ),
    (
        "CertificateRequired",
        "Name a client certificate in the URL, as ?cert_file=PATH&key_file=PATH",
    ),
    (
        "not found in sentinel",
        "Unless a failover is under way, end the URL's hosts with the /NAME that the sentinels monitor",
    ),
    ("cluster support disabled", "The store is no Cluster: take +cluster out of the URL"),
];

/// The fix for `MOVED`, which only a node of a Cluster answers.
const USE_CLUSTER: &str = "Unless a failover is under way, the URL lacks +cluster before its ://";

pub(super) fn describe(error: &RedisError) -> String {
    let text = error.to_string();
    // A store that does not know a command quotes its arguments, and those of AUTH are secret.
    let cause = text.split(", with args beginning with").next().unwrap_or_default();
    if error.code() == Some("MOVED") {
        return format!("{cause}. {USE_CLUSTER}");
    }
    match FIXES.iter().find(|(words, _)| cause.contains(words)) {
        Some((_, fix)) => format!("{cause}. {fix}"),
        None => cause.to_owned(),
    }
}
