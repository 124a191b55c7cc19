//! The address of a server, and the headers that go to it.

use std::cmp::Reverse;
use std::fmt;

use http::uri::Scheme;
use http::{HeaderMap, HeaderName, HeaderValue, Uri};

/// What is printed in place of a header's value.
const CONCEALED: &str = "[header]";
/// Anything shorter is no secret, and would be found in the middle of other words.
const MIN_CONCEALED_BYTES: usize = 4;

/// The headers that the client writes. A second value would break the request.
const RESERVED: [&str; 9] = [
    "accept",
    "content-length",
    "content-type",
    "last-event-id",
    "mcp-method",
    "mcp-name",
    "mcp-protocol-version",
    "mcp-session-id",
    "transfer-encoding",
];

/// Its errors never quote what was given, which may hold a token.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) url: Uri,
    pub(super) headers: HeaderMap,
}

impl Endpoint {
    /// Whether `text` is meant as a URL, be it a valid one or not.
    pub fn is_url(text: &str) -> bool {
        let Some((scheme, _)) = text.trim_start().split_once("://") else {
            return false;
        };
        scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
    }

    /// Each of `headers` is `Name: value`.
    pub fn new(url: &str, headers: &[String]) -> Result<Self, String> {
        let url = parse_url(url.trim())?;
        let headers = headers.iter().map(|line| parse_header(line)).collect::<Result<_, _>>()?;
        Ok(Self { url, headers })
    }

    pub(super) fn uses_tls(&self) -> bool {
        self.url.scheme() == Some(&Scheme::HTTPS)
    }

    /// `text` without the values of the headers, which a server may repeat in an error.
    pub fn conceal(&self, text: &str) -> String {
        let mut secrets = Vec::new();
        for value in self.headers.values().filter_map(|value| value.to_str().ok()) {
            secrets.push(value);
            // The token of `Bearer TOKEN`.
            secrets.extend(value.split_once(' ').map(|(_, token)| token.trim()));
        }
        secrets.retain(|secret| secret.len() >= MIN_CONCEALED_BYTES);
        // One may be a part of another.
        secrets.sort_by_key(|secret| Reverse(secret.len()));

        let mut text = text.to_owned();
        for secret in secrets {
            text = text.replace(secret, CONCEALED);
        }
        text
    }
}

/// The URL without its query, which may hold a key.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(without_query(&self.url.to_string()))
    }
}

pub(super) fn without_query(url: &str) -> &str {
    url.split_once('?').map_or(url, |(before, _)| before)
}

fn parse_url(text: &str) -> Result<Uri, String> {
    let invalid = |cause: &dyn fmt::Display| {
        format!("the URL is not valid: {cause}. Write it like https://example.com:8443/mcp")
    };
    let url: Uri = text.parse().map_err(|error| invalid(&error))?;
    let Some(authority) = url.authority().filter(|authority| !authority.host().is_empty()) else {
        return Err(invalid(&"it has no host"));
    };
    if authority.as_str().contains('@') {
        return Err("the URL has a user name or a password in it. \
                    Send those with --header 'Authorization: ...'"
            .to_owned());
    }
    // Such a port would be taken for the default one.
    if authority.port().is_none() && authority.as_str() != authority.host() {
        return Err(invalid(&"its port is not a number up to 65535"));
    }
    Ok(url)
}

fn parse_header(line: &str) -> Result<(HeaderName, HeaderValue), String> {
    const NO_NAME: &str = "a header does not start with a name and a colon. \
                           Write it in quotes, like --header 'Authorization: Bearer TOKEN'";
    let (name, value) = line.split_once(':').ok_or(NO_NAME)?;
    let name: HeaderName = name.parse().map_err(|_| NO_NAME)?;
    if RESERVED.contains(&name.as_str()) {
        return Err(format!("the client sets the header {name} itself. Leave it out"));
    }
    let value = value.trim();
    if value.is_empty() {
        return Err(format!("the header {name} has no value. If that is a variable, set it"));
    }
    match HeaderValue::from_str(value) {
        Ok(mut parsed) if value.is_ascii() => {
            parsed.set_sensitive(true);
            Ok((name, parsed))
        }
        _ => Err(format!("the value of the header {name} is not printable ASCII. Encode it")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_needs_a_host_and_a_port_that_can_be_used() {
        for url in ["http://a.invalid", "HTTPS://a.invalid:1/mcp?b=2#c", "http://[::1]/mcp"] {
            assert!(Endpoint::is_url(url) && parse_url(url).is_ok(), "{url}");
        }
        for url in ["http://", "http://:1/mcp", "http://a.invalid:65536", "http://a.invalid:b/"] {
            assert!(Endpoint::is_url(url) && parse_url(url).is_err(), "{url}");
        }
        assert!(!Endpoint::is_url("bridge http://a.invalid"));
    }

    #[test]
    fn a_value_is_concealed_whole_or_without_its_scheme() {
        let headers = ["A: Bearer abcdef", "B: abcd", "C: 1"].map(str::to_owned);
        let endpoint = Endpoint::new("http://a.invalid", &headers).unwrap();
        assert_eq!(
            endpoint.conceal("Bearer abcdef, abcdef, abcd, 10"),
            "[header], [header], [header], 10"
        );
    }
}
