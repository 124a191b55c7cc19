//! The certificates of a store with TLS, which are read and checked at start-up.

use redis::{ClientTlsConfig, TlsCertificates};
use rustls::RootCertStore;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use super::url::Url;
use crate::error::Error;

#[derive(Clone)]
pub(super) struct Tls {
    certificates: TlsCertificates,
}

impl Tls {
    /// Without options, it trusts the system's CAs and shows no certificate.
    pub(super) fn new(url: &Url) -> Result<Self, Error> {
        let root_cert = read(url, "ca_file")?;
        if let Some(pem) = &root_cert {
            check_roots(pem)?;
        }
        let client_tls = match (read(url, "cert_file")?, read(url, "key_file")?) {
            (Some(client_cert), Some(client_key)) => {
                check_identity(&client_cert, &client_key)?;
                Some(ClientTlsConfig { client_cert, client_key })
            }
            (None, None) => None,
            _ => {
                return Err(Error::new(
                    "the task store's URL has only one of cert_file and key_file: give both",
                ));
            }
        };
        Ok(Self { certificates: TlsCertificates { client_tls, root_cert } })
    }

    /// Readies the process for a connect, and gives the certificates for it.
    ///
    /// The `redis` crate uses the process's crypto provider, and rustls panics if there is none and
    /// it must choose among two. Until the first connect, the program is free to install its own.
    pub(super) fn prepare(&self) -> TlsCertificates {
        // This fails if there is one already.
        _ = ring_provider().install_default();
        self.certificates.clone()
    }
}

/// It has no post-quantum key exchange, for which rustls deprecates it. A program that wants that
/// installs aws-lc-rs, and the others are spared its build.
#[allow(deprecated)]
fn ring_provider() -> CryptoProvider {
    ring::default_provider()
}

/// The file that `option` names. An error leaves the path out, in case it is the key itself.
fn read(url: &Url, option: &str) -> Result<Option<Vec<u8>>, Error> {
    url.option(option)?.map(std::fs::read).transpose().map_err(|error| {
        Error::new(format_args!(
            "the task store's {option} cannot be read ({error}): give the path of a PEM file"
        ))
    })
}

fn check_roots(pem: &[u8]) -> Result<(), Error> {
    let mut roots = RootCertStore::empty();
    for root in parse_certificates(pem, "ca_file")? {
        roots.add(root).map_err(|error| {
            Error::new(format_args!(
                "the task store's ca_file is not usable ({error}): give the CA's X.509 certificate"
            ))
        })?;
    }
    Ok(())
}

fn check_identity(chain: &[u8], key: &[u8]) -> Result<(), Error> {
    let chain = parse_certificates(chain, "cert_file")?;
    // The parser's error may quote the key.
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| {
        Error::new(
            "the task store's key_file has no key that can be read: give a PEM file with a \
             private key that has no passphrase",
        )
    })?;
    CertifiedKey::from_der(chain, key, &ring_provider()).map_err(|error| {
        Error::new(format_args!(
            "the task store's cert_file and key_file are not usable ({error}): give an X.509 v3 \
             certificate and its own key"
        ))
    })?;
    Ok(())
}

/// At least one certificate.
fn parse_certificates(pem: &[u8], option: &str) -> Result<Vec<CertificateDer<'static>>, Error> {
    match CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>() {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        _ => Err(Error::new(format_args!(
            "the task store's {option} has no certificate that can be read: give a PEM file, with \
             -----BEGIN CERTIFICATE-----"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_provider_is_installed_for_the_first_connect_and_no_sooner() {
        let tls = Tls::new(&Url::split("rediss://127.0.0.1")).unwrap();
        assert!(CryptoProvider::get_default().is_none());
        for _ in 0..2 {
            tls.prepare();
            assert!(CryptoProvider::get_default().is_some());
        }
    }
}
