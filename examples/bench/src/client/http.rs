//! A server on Streamable HTTP, with one keep-alive connection for each call in flight.

use std::cell::Cell;
use std::io::{BufRead, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;

use super::exemplar::Exemplar;
use super::{
    INITIALIZED, LONE_ID, Launch, Load, Process, Request, SESSION_REVISION, Sample, result_of,
};

const STATELESS_REVISION: &str = "2026-07-28";

#[derive(Clone, Copy)]
pub enum Revision {
    /// `initialize`, then a session id on every request.
    Session,
    Stateless,
}

impl Revision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Session => SESSION_REVISION,
            Self::Stateless => STATELESS_REVISION,
        }
    }
}

pub struct HttpServer {
    pub process: Process,
    address: SocketAddr,
    runtime: Runtime,
}

impl HttpServer {
    /// Starts a server that prints its port.
    pub fn start(launch: &Launch) -> Result<Self> {
        let (process, _, mut output) = launch.start()?;
        let mut port = String::new();
        output.read_line(&mut port)?;
        let port: u16 = port.trim().parse().with_context(|| process.gone())?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { process, address: (Ipv4Addr::LOCALHOST, port).into(), runtime })
    }

    pub async fn connect(&self) -> Result<Connection> {
        Connection::open(self.address).await
    }

    pub fn block_on<F: Future>(&self, future: F) -> F::Output {
        self.runtime.block_on(future)
    }

    pub fn measure(&self, revision: Revision, load: Load<'_>) -> Result<Sample> {
        let connecting = (0..load.in_flight).map(|_| self.connect());
        let mut connections = self.runtime.block_on(try_join_all(connecting))?;
        let (headers, request) =
            self.runtime.block_on(connections[0].prepare(revision, load.request))?;
        let first = self.runtime.block_on(connections[0].call(&headers, &request, LONE_ID))?;
        let exemplar = Exemplar::new(first, load.expected)?;

        // A session may refuse an id that it has seen, so the ids go on from the warm-up.
        let next_id = Cell::new(0);
        load.measure(&self.process, |load| {
            let first_id = next_id.get();
            let started = Instant::now();
            let repeat = async |connection: &mut Connection| {
                while load.wants_more(next_id.get() - first_id, started) {
                    let id = next_id.replace(next_id.get() + 1);
                    let answered =
                        exemplar.id_of(connection.call(&headers, &request, id).await?)?;
                    ensure!(answered == id, "call {id} got the reply to call {answered}");
                }
                Ok(())
            };
            self.runtime.block_on(try_join_all(connections.iter_mut().map(&repeat)))?;
            Ok(next_id.get() - first_id)
        })
    }
}

pub struct Connection {
    stream: BufReader<TcpStream>,
    address: SocketAddr,
    sending: Vec<u8>,
    line: String,
    /// The body of the request, and then that of the response.
    body: Vec<u8>,
    session: Option<String>,
}

impl Connection {
    async fn open(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let stream = BufReader::with_capacity(1 << 15, stream);
        let (sending, line, body) = Default::default();
        Ok(Self { stream, address, sending, line, body, session: None })
    }

    /// The headers and the body that `request` has under `revision`.
    pub async fn prepare(
        &mut self,
        revision: Revision,
        request: &Request,
    ) -> Result<(String, Request)> {
        let mut headers = format!("MCP-Protocol-Version: {}\r\n", revision.name());
        let mut params = request.params.clone();
        match revision {
            Revision::Session => {
                result_of(self.call("", &Request::initialize(), LONE_ID).await?)?;
                let session = self.session.take().context("the server gave no session id")?;
                headers += &format!("Mcp-Session-Id: {session}\r\n");
                self.body = INITIALIZED.into();
                self.post(&headers).await?;
                self.read_success().await?;
            }
            Revision::Stateless => {
                let name = params["name"].as_str().context("the request names no tool")?;
                headers += &format!("Mcp-Method: {}\r\nMcp-Name: {name}\r\n", request.method);
                params["_meta"] = json!({
                    "io.modelcontextprotocol/protocolVersion": STATELESS_REVISION,
                    "io.modelcontextprotocol/clientInfo": {"name": "bench", "version": "1.0.0"},
                    "io.modelcontextprotocol/clientCapabilities": {},
                });
            }
        }
        Ok((headers, Request::new(request.method, params)))
    }

    async fn call(&mut self, headers: &str, request: &Request, id: u64) -> Result<&[u8]> {
        self.send(headers, request, id).await?;
        self.read_success().await?;
        self.message()
    }

    pub async fn send(&mut self, headers: &str, request: &Request, id: u64) -> Result<()> {
        request.write(id, &mut self.body);
        self.post(headers).await
    }

    /// The message of the next response, or `None` if that is a 503.
    pub async fn reply_unless_busy(&mut self) -> Result<Option<&[u8]>> {
        let status = self.read_response().await?;
        if status == 503 {
            return Ok(None);
        }
        self.expect_success(status)?;
        self.message().map(Some)
    }

    fn message(&self) -> Result<&[u8]> {
        message_in(&self.body).context("a response holds no message, or several")
    }

    async fn post(&mut self, headers: &str) -> Result<()> {
        self.sending.clear();
        write!(
            self.sending,
            "POST /mcp HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\n{headers}Content-Length: {}\r\n\r\n",
            self.address,
            self.body.len()
        )?;
        self.sending.append(&mut self.body);
        Ok(self.stream.write_all(&self.sending).await?)
    }

    async fn read_success(&mut self) -> Result<()> {
        let status = self.read_response().await?;
        self.expect_success(status)
    }

    fn expect_success(&self, status: u16) -> Result<()> {
        ensure!(status < 300, "HTTP {status}: {}", String::from_utf8_lossy(&self.body));
        Ok(())
    }

    /// Reads the next response, and gives its status.
    async fn read_response(&mut self) -> Result<u16> {
        self.body.clear();
        let status: u16 = self.read_line().await?.get(9..12).context("no status")?.parse()?;
        let mut length = None;
        while let Some((name, value)) = self.read_line().await?.split_once(':') {
            if name.eq_ignore_ascii_case("content-length") {
                length = Some(value.trim().parse()?);
            } else if name.eq_ignore_ascii_case("mcp-session-id") {
                self.session = Some(value.trim().into());
            }
        }
        match length {
            Some(length) => self.read_body(length).await?,
            None => self.read_chunks().await?,
        }
        Ok(status)
    }

    async fn read_chunks(&mut self) -> Result<()> {
        loop {
            let length = usize::from_str_radix(self.read_line().await?, 16)?;
            self.read_body(length).await?;
            self.read_line().await?;
            if length == 0 {
                return Ok(());
            }
        }
    }

    async fn read_body(&mut self, length: usize) -> Result<()> {
        let start = self.body.len();
        self.body.resize(start + length, 0);
        self.stream.read_exact(&mut self.body[start..]).await?;
        Ok(())
    }

    async fn read_line(&mut self) -> Result<&str> {
        self.line.clear();
        ensure!(self.stream.read_line(&mut self.line).await? > 0, "the server hung up");
        Ok(self.line.trim_end())
    }
}

/// The one message of a body that is JSON or an event stream.
fn message_in(body: &[u8]) -> Option<&[u8]> {
    if body.starts_with(b"{") {
        return Some(body);
    }
    let data = str::from_utf8(body).ok()?.lines().filter_map(|line| line.strip_prefix("data:"));
    let mut messages = data.map(str::trim).filter(|data| !data.is_empty());
    messages.next().filter(|_| messages.next().is_none()).map(str::as_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_must_hold_exactly_one_message() {
        assert_eq!(message_in(b"{}"), Some(&b"{}"[..]));
        assert_eq!(message_in(b"data: \nid: 0\n\ndata: {}\nid: 1\n\n"), Some(&b"{}"[..]));
        assert_eq!(message_in(b"data: {}\n\ndata: {}\n\n"), None);
        assert_eq!(message_in(b""), None);
    }
}
