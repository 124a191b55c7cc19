//! The parts of the store's URL. It may hold a password, so no message repeats any of them.
//!
//! The `redis` crate reads only the URL of one server. A URL with several hosts becomes one for each.

use std::fmt::Display;

use percent_encoding::percent_decode_str;
use redis::{ConnectionInfo, IntoConnectionInfo};

use crate::error::Error;

/// What the hosts of a URL are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Single,
    Sentinel,
    Cluster,
}

/// `SCHEME://[CREDENTIALS@]HOSTS[/PATH][?OPTIONS]`, still percent-encoded.
#[cfg_attr(not(any(feature = "redis-sentinel", feature = "redis-cluster")), expect(dead_code))]
pub(super) struct Url<'a> {
    text: &'a str,
    pub form: Form,
    pub is_tls: bool,
    credentials: &'a str,
    hosts: &'a str,
    pub path: &'a str,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Url<'a> {
    /// Any scheme that is not known here is left to the `redis` crate, as that of a single server.
    pub(super) fn split(text: &'a str) -> Self {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or_default();
        let (form, is_tls) = match scheme.to_ascii_lowercase().as_str() {
            "rediss" | "valkeys" => (Form::Single, true),
            "redis+sentinel" | "valkey+sentinel" => (Form::Sentinel, false),
            "rediss+sentinel" | "valkeys+sentinel" => (Form::Sentinel, true),
            "redis+cluster" | "valkey+cluster" => (Form::Cluster, false),
            "rediss+cluster" | "valkeys+cluster" => (Form::Cluster, true),
            _ => (Form::Single, false),
        };
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        let options = query
            .split('&')
            .filter(|option| !option.is_empty())
            .map(|option| option.split_once('=').unwrap_or((option, "")))
            .collect();
        Self { text, form, is_tls, credentials, hosts, path, options }
    }

    pub(super) fn option(&self, name: &str) -> Result<Option<String>, Error> {
        match self.options.iter().rfind(|(given, _)| *given == name) {
            Some((_, value)) => self.decode(value).map(Some),
            None => Ok(None),
        }
    }

    /// Refuses any option but the `known` ones.
    pub(super) fn check_options(&self, known: &[&str]) -> Result<(), Error> {
        match self.options.iter().position(|(name, _)| !known.contains(name)) {
            Some(index) => Err(self.unusable(format_args!(
                "its option number {} is none of {}",
                index + 1,
                known.join(", ")
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn decode(&self, part: &str) -> Result<String, Error> {
        let decoded = percent_decode_str(part).decode_utf8();
        Ok(decoded.map_err(|_| self.unusable("a part of it is not UTF-8"))?.into_owned())
    }

    /// The server of a URL in the form [`Form::Single`].
    pub(super) fn address(&self) -> Result<ConnectionInfo, Error> {
        self.read(self.text)
    }

    /// Each host, with the URL's credentials and with `database`. There is at least one.
    #[cfg(any(feature = "redis-sentinel", feature = "redis-cluster"))]
    pub(super) fn addresses(
        &self,
        default_port: u16,
        database: &str,
    ) -> Result<Vec<ConnectionInfo>, Error> {
        if self.text.contains('#') {
            return Err(self.unusable("it has a #"));
        }
        let scheme = if self.is_tls { "rediss" } else { "redis" };
        let credentials = self.credentials;
        let mut addresses = Vec::new();
        for host in self.hosts.split(',') {
            // The colons of an IPv6 address are within brackets.
            let has_port = host.contains(':') && !host.ends_with(']');
            let port = if has_port { String::new() } else { format!(":{default_port}") };
            addresses
                .push(self.read(&format!("{scheme}://{credentials}@{host}{port}/{database}"))?);
        }
        Ok(addresses)
    }

    fn read(&self, url_of_one: &str) -> Result<ConnectionInfo, Error> {
        url_of_one.into_connection_info().map_err(|error| {
            if self.is_tls && !cfg!(feature = "redis-tls") {
                self.needs_features()
            } else {
                self.unusable(error)
            }
        })
    }

    pub(super) fn unusable(&self, cause: impl Display) -> Error {
        let scheme = if self.is_tls { "rediss" } else { "redis" };
        let rest = match self.form {
            Form::Single => {
                "://[[USER]:PASSWORD@]HOST:PORT[/DB] (with +sentinel:// or +cluster:// for several \
                 hosts)"
            }
            Form::Sentinel => "+sentinel://[[USER]:PASSWORD@]HOST:PORT[,HOST:PORT].../NAME[/DB]",
            Form::Cluster => "+cluster://[[USER]:PASSWORD@]HOST:PORT[,HOST:PORT]...",
        };
        Error::new(format_args!(
            "the task store's URL is not usable ({cause}): write {scheme}{rest}, and \
             percent-encode any / ? # & or % in a password"
        ))
    }

    /// Names every feature that the URL needs and that is off.
    pub(super) fn needs_features(&self) -> Error {
        let mut features = Vec::new();
        if self.is_tls && !cfg!(feature = "redis-tls") {
            features.push("`redis-tls`");
        }
        if self.form == Form::Sentinel && !cfg!(feature = "redis-sentinel") {
            features.push("`redis-sentinel`");
        }
        if self.form == Form::Cluster && !cfg!(feature = "redis-cluster") {
            features.push("`redis-cluster`");
        }
        Error::new(format_args!(
            "the task store's URL needs a feature that is off: build the server with {} among \
             the features of failure-first",
            features.join(" and ")
        ))
    }
}
