//! JSON-RPC by hand, so that a test sees every message, and can send what no client library would.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

pub struct Wire {
    way: Way,
    inbox: Arc<Mutex<Inbox>>,
}

enum Way {
    Stdio(Mutex<Option<ChildStdin>>),
    Http(SocketAddr),
}

#[derive(Default)]
struct Inbox {
    last_id: u64,
    awaited: HashMap<u64, Sender<Value>>,
    others: Vec<Value>,
}

/// A request that has been sent.
pub struct Sent {
    pub id: u64,
    pub response: Receiver<Value>,
    connection: Option<TcpStream>,
}

impl Inbox {
    fn put(&mut self, line: &str) {
        let message = serde_json::from_str(line).unwrap_or_else(|_| json!(line));
        match message["id"].as_u64().and_then(|id| self.awaited.remove(&id)) {
            Some(sender) => _ = sender.send(message),
            None => self.others.push(message),
        }
    }
}

impl Wire {
    pub fn stdio(stdin: ChildStdin, stdout: ChildStdout) -> Self {
        let wire = Self { way: Way::Stdio(Mutex::new(Some(stdin))), inbox: Arc::default() };
        let inbox = wire.inbox.clone();
        thread::spawn(move || {
            lines(stdout).for_each(|line| inbox.lock().unwrap().put(&line));
            inbox.lock().unwrap().awaited.clear();
        });
        wire
    }

    pub fn http(address: SocketAddr) -> Self {
        Self { way: Way::Http(address), inbox: Arc::default() }
    }

    pub fn request(&self, caller: Option<&str>, method: &str, params: Value) -> Sent {
        let (sender, response) = channel();
        let mut inbox = self.inbox.lock().unwrap();
        inbox.last_id += 1;
        let id = inbox.last_id;
        inbox.awaited.insert(id, sender);
        drop(inbox);

        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        let connection = match self.way {
            Way::Http(address) => Some(self.post(address, caller, &message)),
            Way::Stdio(_) => {
                self.write_line(&message.to_string());
                None
            }
        };
        Sent { id, response, connection }
    }

    /// In HTTP/1.0, whose responses are never chunked.
    fn post(&self, address: SocketAddr, caller: Option<&str>, message: &Value) -> TcpStream {
        let (body, params) = (message.to_string(), &message["params"]);
        let length = body.len().to_string();
        let headers = [
            ("host", Some("127.0.0.1")),
            ("content-type", Some("application/json")),
            ("content-length", Some(&length)),
            ("accept", Some("application/json, text/event-stream")),
            ("mcp-protocol-version", Some("2026-07-28")),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", params["name"].as_str().or(params["taskId"].as_str())),
            ("x-caller", caller),
        ];
        let headers =
            headers.iter().filter_map(|(name, it)| Some(format!("{name}: {}\r\n", (*it)?)));
        let request = format!("POST /mcp HTTP/1.0\r\n{}\r\n{body}", headers.collect::<String>());
        let mut connection = TcpStream::connect(address).unwrap();
        connection.write_all(request.as_bytes()).unwrap();

        let (inbox, response) = (self.inbox.clone(), connection.try_clone().unwrap());
        let id = message["id"].as_u64().unwrap();
        thread::spawn(move || {
            for line in lines(response) {
                let line = line.strip_prefix("data: ").unwrap_or(&line);
                if line.starts_with('{') {
                    inbox.lock().unwrap().put(line);
                }
            }
            inbox.lock().unwrap().awaited.remove(&id);
        });
        connection
    }

    /// Over HTTP, a client cancels by hanging up.
    pub fn cancel(&self, sent: &Sent) {
        let notice = json!({
            "jsonrpc": "2.0",
            "method": "notifications/cancelled",
            "params": {"requestId": sent.id},
        });
        match &sent.connection {
            Some(connection) => connection.shutdown(Shutdown::Both).unwrap(),
            None => self.write_line(&notice.to_string()),
        }
    }

    pub fn write_line(&self, line: &str) {
        let Way::Stdio(stdin) = &self.way else { panic!("only stdio has lines") };
        let line = format!("{line}\n");
        stdin.lock().unwrap().as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    pub fn close_input(&self) {
        let Way::Stdio(stdin) = &self.way else { panic!("only stdio has an input") };
        stdin.lock().unwrap().take();
    }

    /// All that was not the first response to a request: notifications, and whatever is amiss.
    pub fn others(&self) -> Vec<Value> {
        self.inbox.lock().unwrap().others.clone()
    }
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    BufReader::new(stream).lines().map_while(Result::ok)
}
