//! HTTP/1.1 by hand. A client library would hide statuses, headers and broken connections.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Instant;

use serde_json::Value;

use super::PATIENCE;

/// Header values by their names in lower case.
pub type Headers = BTreeMap<String, String>;

/// Sends one request, on a connection of its own.
pub(super) fn send(
    address: SocketAddr,
    method: &str,
    path: &str,
    headers: &Headers,
    body: &str,
) -> TcpStream {
    let mut request = format!("{method} {path} HTTP/1.1\r\n");
    for (name, value) in headers {
        request += &format!("{name}: {value}\r\n");
    }
    request += &format!("content-length: {}\r\n\r\n{body}", body.len());

    let mut connection = TcpStream::connect(address).unwrap();
    connection.set_read_timeout(Some(PATIENCE)).unwrap();
    // A server may refuse a request before it has read all of it. The response will tell.
    _ = connection.write_all(request.as_bytes());
    connection
}

/// A response whose body has not been read. Dropping it closes the connection.
pub struct Exchange {
    status: u16,
    headers: Headers,
    body: Box<dyn BufRead + Send>,
}

impl Exchange {
    /// Waits for the status and the headers.
    pub fn receive(connection: TcpStream) -> io::Result<Self> {
        let mut connection = BufReader::new(connection);
        let status_line = read_line(&mut connection)?;
        let status = status_line.split(' ').nth(1).expect(&status_line).parse().unwrap();

        let mut headers = Headers::new();
        while let Some((name, value)) = read_line(&mut connection)?.split_once(':') {
            headers.insert(name.to_lowercase(), value.trim().to_owned());
        }

        let body: Box<dyn BufRead + Send> = if headers.contains_key("transfer-encoding") {
            Box::new(BufReader::new(Chunks { connection, unread: 0, has_ended: false }))
        } else {
            let length = headers.get("content-length").map_or(0, |it| it.parse().unwrap());
            Box::new(connection.take(length))
        };
        Ok(Self { status, headers, body })
    }

    pub fn status(&self) -> u16 {
        self.status
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn text(self) -> String {
        io::read_to_string(self.body).unwrap()
    }

    /// The next JSON-RPC message, or `None` at the orderly end of the response.
    /// A connection that breaks fails the test.
    #[track_caller]
    pub fn next_message(&mut self) -> Option<Value> {
        let text = self.next_text().expect("the response goes on, or ends in order")?;
        let message = serde_json::from_str(&text);
        Some(message.unwrap_or_else(|_| panic!("HTTP {}: {text}", self.status)))
    }

    /// The id of the next event of an event stream, with which a client can resume it.
    #[track_caller]
    pub fn next_event_id(&mut self) -> String {
        let mut lines = self.body.by_ref().lines().map(Result::unwrap);
        lines.find_map(|line| Some(line.strip_prefix("id:")?.trim().to_owned())).unwrap()
    }

    /// The JSON-RPC response, after any notifications.
    #[track_caller]
    pub fn response(mut self) -> Value {
        loop {
            let message = self.next_message().expect("a response before the end");
            if message.get("method").is_none() {
                return message;
            }
        }
    }

    /// The data of the next event of an event stream, or all of any other body.
    pub(super) fn next_text(&mut self) -> io::Result<Option<String>> {
        if self.header("content-type") != Some("text/event-stream") {
            let text = io::read_to_string(&mut self.body)?;
            return Ok(Some(text).filter(|text| !text.is_empty()));
        }
        // Keep-alive comments would hold off the connection's own timeout for ever.
        let since = Instant::now();
        for line in self.body.by_ref().lines() {
            let line = line?;
            let data = line.strip_prefix("data:").unwrap_or_default().trim();
            if !data.is_empty() {
                return Ok(Some(data.to_owned()));
            }
            if since.elapsed() > PATIENCE {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        Ok(None)
    }
}

/// A chunked body. It is an error for the connection to close before the last, empty chunk.
struct Chunks {
    connection: BufReader<TcpStream>,
    /// The bytes that are left of the current chunk.
    unread: usize,
    has_ended: bool,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread == 0 && !self.has_ended {
            let size = read_line(&mut self.connection)?;
            self.unread = usize::from_str_radix(&size, 16).map_err(io::Error::other)?;
            self.has_ended = self.unread == 0;
        }
        if self.has_ended {
            return Ok(0);
        }
        let count = self.unread.min(buffer.len());
        self.connection.read_exact(&mut buffer[..count])?;
        self.unread -= count;
        if self.unread == 0 {
            read_line(&mut self.connection)?;
        }
        Ok(count)
    }
}

/// One line, without its ending.
fn read_line(connection: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    connection.read_line(&mut line)?;
    let line = line.strip_suffix("\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(line.to_owned())
}
