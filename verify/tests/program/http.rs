//! `call` and `audit` on real servers over HTTP.

use std::process::Command;
use std::sync::Arc;

use failure_first::Http;
use rmcp::transport::StreamableHttpServerConfig;
use serde_json::json;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;

use crate::audit::checks_with;
use crate::run::{PROGRAM, Run, program, wait_until};
use crate::served::Served;
use crate::tools::{Work, ours};

const OLDER: &str = "2025-11-25";
const NEWER: &str = "2026-07-28";
const ECHO: [&str; 3] = ["tools/call", "echo", r#"{"text":"né"}"#];

fn echo(url: &str, flags: &[&str]) -> Run {
    program(&[&["call", "--server", url], flags, &ECHO].concat())
}

fn our_router(work: &Work) -> Served {
    Served::router(ours(work).into_router("/mcp").unwrap())
}

#[test]
fn real_servers_are_called_and_audited_in_both_revisions() {
    let work = Work::default();
    let config = StreamableHttpServerConfig::default;
    let stateless = || config().with_legacy_session_mode(false);
    for (name, served) in [
        ("ours", Served::ours(ours(&work))),
        ("ours, stateless", Served::ours(ours(&work).with_http(Http::new().stateless()))),
        ("plain", Served::plain(config())),
        ("plain, stateless", Served::plain(stateless())),
        ("plain, in JSON", Served::plain(stateless().with_json_response(true))),
    ] {
        for revision in [OLDER, NEWER] {
            let run = echo(&served.url(), &["--protocol", revision]);
            assert_eq!(run.code, 0, "{name}, {revision}: {run:#?}");
            assert!(run.json()["content"][0]["text"].as_str().unwrap().contains("né"));

            let run = program(&["audit", "--json", "--url", &served.url(), "--protocol", revision]);
            assert_eq!(run.json()["passed"], name.starts_with("ours"), "{name}: {run:#?}");
            assert!(checks_with("passed", &run).contains(&"answers".to_owned()), "{run:#?}");
            assert!(checks_with("untested", &run).contains(&"stdout".to_owned()), "{run:#?}");
        }
    }
}

#[test]
fn an_unknown_tool_is_an_error_reply_whatever_its_http_status() {
    let served = our_router(&Work::default());
    for revision in [OLDER, NEWER] {
        let run =
            program(&["call", "--url", &served.url(), "--protocol", revision, "tools/call", "x"]);
        run.assert_failed(1, &["RPC_ERROR: Unknown tool"]);
        assert_eq!(run.json()["code"], -32602);
    }
}

#[test]
fn a_session_is_kept_and_deleted_and_every_request_has_the_headers() {
    let served = our_router(&Work::default());
    let run = echo(&served.url(), &["--header", "Authorization: Bearer a:b", "--header", "X-A:1"]);
    assert_eq!(run.code, 0, "{run:#?}");

    let sessions = served.requests("mcp-session-id");
    let id = sessions[1].strip_prefix("POST ").unwrap();
    let each = |value| ["POST", "POST", "POST", "DELETE"].map(|method| format!("{method} {value}"));
    assert_eq!(sessions[1..], each(id)[1..]);
    assert_eq!(served.requests("mcp-protocol-version")[1..], each(OLDER)[1..]);
    assert_eq!(served.requests("authorization"), each("Bearer a:b"));
    assert_eq!(served.requests("x-a"), each("1"));
}

#[test]
fn the_newer_revision_has_its_headers_and_no_session() {
    let served = Served::plain(StreamableHttpServerConfig::default());
    assert_eq!(echo(&served.url(), &["--protocol", NEWER]).code, 0);
    let methods = ["POST server/discover", "POST tools/list", "POST tools/call"];
    assert_eq!(served.requests("mcp-method"), methods);
    assert_eq!(served.requests("mcp-name")[2], "POST echo");
    assert_eq!(served.requests("mcp-param-text")[2], "POST =?base64?bsOp?=");
    assert_eq!(served.requests("mcp-session-id"), ["POST"; 3]);
}

#[test]
fn a_timeout_stops_the_work() {
    for revision in [OLDER, NEWER] {
        let work = Work::default();
        let served = our_router(&work);
        let flags = ["--protocol", revision, "--timeout", "3", "tools/call", "wait"];
        program(&[&["call", "--server", &served.url()], &flags[..]].concat())
            .assert_failed(4, &["CLIENT_TIMEOUT", "tools/call wait within 3 s"]);
        wait_until(|| work.was_stopped());
    }
}

#[test]
fn a_signal_ends_the_session() {
    use rustix::process::{Pid, Signal, kill_process};

    let served = our_router(&Work::default());
    let arguments = ["call", "--server", &served.url(), "tools/call", "wait"];
    let mut client = Command::new(PROGRAM).args(arguments).spawn().unwrap();
    wait_until(|| served.requests("none").len() == 3);
    kill_process(Pid::from_child(&client), Signal::TERM).unwrap();
    assert_eq!(client.wait().unwrap().code(), Some(143));
    wait_until(|| served.requests("none").contains(&"DELETE".to_owned()));
}

#[test]
fn a_wrong_path_is_told_from_the_right_one() {
    let served = Served::ours(ours(&Work::default()));
    echo(&format!("http://{}/sse?key=hush", served.address), &[]).assert_failed(
        7,
        &["/sse answered the handshake with 404 Not Found", "MCP is served at /mcp", "Check that"],
    );
}

#[test]
fn https_needs_a_certificate_that_is_trusted() {
    let served = our_router(&Work::default());
    let certified = |name: &str| rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    let own = certified("127.0.0.1");
    #[allow(deprecated, reason = "ring is the only provider that is built")]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = config.with_single_cert(vec![own.cert.der().clone()], own.signing_key.into());
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let (front, listener) = Served::listen();
    let upstream = served.address;
    front.runtime.spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let handshake = acceptor.accept(client);
            tokio::spawn(async move {
                let mut upstream = tokio::net::TcpStream::connect(upstream).await?;
                tokio::io::copy_bidirectional(&mut handshake.await?, &mut upstream).await
            });
        }
    });

    let call_trusting = |address, pem: &str| {
        let roots = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&roots, pem).unwrap();
        let mut command = Command::new(PROGRAM);
        command.env("SSL_CERT_FILE", roots.path()).env_remove("SSL_CERT_DIR");
        Run::of(command.args(["call", "--server", &format!("https://{address}/mcp")]).args(ECHO))
    };
    let run = call_trusting(front.address, &own.cert.pem());
    assert_eq!(run.json()["structuredContent"]["text"], json!("né"), "{run:#?}");

    call_trusting(front.address, &certified("other.invalid").cert.pem())
        .assert_failed(3, &["no TLS connection", "invalid peer certificate", "SSL_CERT_FILE"]);
    call_trusting(front.address, "").assert_failed(3, &["there is no CA certificate"]);
    call_trusting(served.address, &own.cert.pem()).assert_failed(3, &["the port serves HTTPS"]);
}
