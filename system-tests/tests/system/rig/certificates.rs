//! A CA of a test's own, and a certificate from it for 127.0.0.1, which servers and clients share.

use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use redis::{ClientTlsConfig, TlsCertificates};
use tempfile::TempDir;

pub struct Certificates {
    directory: TempDir,
}

impl Certificates {
    pub fn new() -> Self {
        let directory = TempDir::new().unwrap();
        let mut ca = CertificateParams::default();
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        ca.distinguished_name.push(DnType::CommonName, directory.path().to_str().unwrap());
        let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let leaf = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        let leaf = leaf.signed_by(&key, &ca).unwrap();

        let certificates = Self { directory };
        for (name, pem) in [("ca", ca.pem()), ("cert", leaf.pem()), ("key", key.serialize_pem())] {
            fs::write(certificates.path(name), pem).unwrap();
        }
        certificates
    }

    /// The PEM file `ca`, `cert` or `key`.
    pub fn path(&self, name: &str) -> String {
        format!("{}/{name}.pem", self.directory.path().display())
    }

    /// The options of a URL that name those files.
    pub fn options(&self, names: &[&str]) -> String {
        let options = names.iter().map(|name| format!("{name}_file={}", self.path(name)));
        Vec::from_iter(options).join("&")
    }

    pub(super) fn for_client(&self) -> TlsCertificates {
        let read = |name| fs::read(self.path(name)).unwrap();
        let identity = ClientTlsConfig { client_cert: read("cert"), client_key: read("key") };
        TlsCertificates { client_tls: Some(identity), root_cert: Some(read("ca")) }
    }
}
