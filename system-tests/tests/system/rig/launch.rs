//! How a Valkey or Redis is configured and started.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use super::{Certificates, acl, eventually};

#[derive(Clone, Default)]
pub struct Setup {
    /// With these it takes only TLS, and only from clients that show a certificate.
    pub certificates: Option<Arc<Certificates>>,
    /// That of the default user, as whom the test and other stores connect.
    pub password: Option<&'static str>,
    pub is_sentinel: bool,
    /// More lines for its configuration file.
    pub lines: Vec<String>,
}

impl Setup {
    pub fn with(&self, line: &str) -> Self {
        let mut setup = self.clone();
        setup.lines.push(line.to_owned());
        setup
    }

    pub(super) fn scheme(&self) -> &'static str {
        if self.certificates.is_some() { "rediss" } else { "redis" }
    }

    /// `None` if it exits at once. Its own log says when it is ready, as the port may be another's.
    pub(super) fn launch(&self, port: u16, directory: &Path) -> Option<Child> {
        let program = std::env::var_os("VALKEY_SERVER")
            .expect("VALKEY_SERVER names a valkey-server or a redis-server; .ci/valkey sets it");
        let configuration = directory.join("configuration");
        fs::write(&configuration, self.configuration(port)).unwrap();
        let log = directory.join("log");
        let mut process = Command::new(program)
            .arg(configuration)
            .args(self.is_sentinel.then_some("--sentinel"))
            .current_dir(directory)
            .stdin(Stdio::null())
            .stdout(fs::File::create(&log).unwrap())
            .spawn()
            .expect("VALKEY_SERVER can be run");
        let ready = if self.is_sentinel { "+monitor" } else { "Ready to accept" };
        let is_up = eventually("the store to listen", || match process.try_wait().unwrap() {
            Some(_) => Some(false),
            None => fs::read_to_string(&log).unwrap().contains(ready).then_some(true),
        });
        is_up.then_some(process)
    }

    fn configuration(&self, port: u16) -> String {
        let mut lines = vec!["bind 127.0.0.1".to_owned()];
        if self.is_sentinel {
            lines.push(format!("user {}", acl::rules_of("tasks-sentinel")));
        } else {
            lines.push(format!("user {}", acl::rules_of("tasks")));
            lines.extend(["save \"\"", "repl-diskless-sync-delay 0"].map(str::to_owned));
        }
        if let Some(password) = self.password {
            lines.extend([format!("requirepass {password}"), format!("masterauth {password}")]);
        }
        match &self.certificates {
            None => lines.push(format!("port {port}")),
            Some(certificates) => {
                lines.extend(
                    ["port 0", "tls-replication yes", "tls-cluster yes"].map(str::to_owned),
                );
                lines.push(format!("tls-port {port}"));
                lines.push(format!("tls-ca-cert-file {}", certificates.path("ca")));
                lines.push(format!("tls-cert-file {}", certificates.path("cert")));
                lines.push(format!("tls-key-file {}", certificates.path("key")));
            }
        }
        lines.extend(self.lines.clone());
        lines.join("\n") + "\n"
    }
}
