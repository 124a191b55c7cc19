//! Whom a connection over TLS trusts, and what it shows. `redis_failover.rs` has its failovers.

use std::fs;
use std::sync::Arc;

use crate::rig::{Certificates, Server, Setup, Stage, Valkey, acl};

fn start(setup: Setup) -> (Valkey, Arc<Certificates>) {
    let certificates = Arc::new(Certificates::new());
    let setup = Setup { certificates: Some(certificates.clone()), ..setup };
    (Valkey::start_with(setup), certificates)
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn the_cas_of_the_system_are_trusted_unless_the_url_names_one() {
    let (store, certificates) = start(Setup::default().with("tls-auth-clients no"));
    let stage = Stage::new();
    let serve = |url: &str| {
        let mut command = stage.command(&format!("--redis {url}"));
        command.env("SSL_CERT_FILE", certificates.path("ca"));
        let server = Server::on_stdio(command);
        server.initialize();
        server
    };
    let url = acl::with_account(&store.url());
    let server = serve(&url);
    server.wait_for_store();
    stage.open("a");
    server.job("lasting_patient", "a").did("a");

    let other = Certificates::new();
    serve(&format!("{url}?{}", other.options(&["ca"]))).is_refused_by_store("UnknownIssuer");
}

#[test]
#[ignore = "needs Valkey or Redis: run .ci/valkey"]
fn a_handshake_that_fails_is_logged_with_its_fix() {
    let (store, certificates) = start(Setup::default());
    let stage = Stage::new();
    let url = acl::with_account(&store.url());
    let by_name = url.replace("127.0.0.1", "localhost");
    for (url, files, fix) in [
        (&url, &["cert", "key"][..], "?ca_file=PATH"),
        (&url, &["ca"], "?cert_file=PATH"),
        (&by_name, &["ca", "cert", "key"], "Use a host that the certificate names"),
    ] {
        let server = stage.serve(&format!("--redis {url}?{}", certificates.options(files)));
        server.is_refused_by_store(fix);
    }
}

#[test]
fn a_file_that_is_of_no_use_keeps_the_server_from_starting() {
    let certificates = Certificates::new();
    let other = Certificates::new();
    let [ca, cert, key] = ["ca", "cert", "key"].map(|name| certificates.path(name));
    let other_key = other.path("key");
    let broken = other.path("broken");
    fs::write(&broken, "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n").unwrap();
    for (options, cause) in [
        (format!("ca_file={ca}.missing"), "ca_file cannot be read"),
        (format!("ca_file={key}"), "ca_file has no certificate"),
        (format!("ca_file={broken}"), "ca_file is not usable"),
        (format!("cert_file={cert}"), "give both"),
        (format!("cert_file={key}&key_file={key}"), "cert_file has no certificate"),
        (format!("cert_file={cert}&key_file={cert}"), "key_file has no key"),
        (format!("cert_file={cert}&key_file={other_key}"), "and its own key"),
    ] {
        let flags = format!("--redis rediss://:hunter2@127.0.0.1:1?{options}");
        let output = Stage::new().command(&flags).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success());
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
}
