//! JSON-RPC by hand, so that a test sees every message, and can send what no client library would.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::exchange::{self, Exchange, Headers};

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
        // The server numbers its own requests, so their ids can equal ours.
        let answered_id = message["id"].as_u64().filter(|_| message.get("method").is_none());
        match answered_id.and_then(|id| self.awaited.remove(&id)) {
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
            for line in BufReader::new(stdout).lines().map_while(Result::ok) {
                // Some clients end a line at a carriage return too.
                for part in line.split('\r') {
                    inbox.lock().unwrap().put(part);
                }
            }
            inbox.lock().unwrap().awaited.clear();
        });
        wire
    }

    pub fn http(address: SocketAddr) -> Self {
        Self { way: Way::Http(address), inbox: Arc::default() }
    }

    pub fn address(&self) -> SocketAddr {
        let Way::Http(address) = self.way else { panic!("only HTTP has an address") };
        address
    }

    pub(super) fn next_id(&self) -> u64 {
        let mut inbox = self.inbox.lock().unwrap();
        inbox.last_id += 1;
        inbox.last_id
    }

    /// Sends a request without waiting for its response. Only HTTP has a use for `headers`.
    pub(super) fn request(&self, headers: &Headers, message: &Value) -> Sent {
        let id = message["id"].as_u64().unwrap();
        let (sender, response) = channel();
        self.inbox.lock().unwrap().awaited.insert(id, sender);

        let Way::Http(address) = self.way else {
            self.write_line(&message.to_string());
            return Sent { id, response, connection: None };
        };
        let connection = exchange::send(address, "POST", "/mcp", headers, &message.to_string());
        let incoming = connection.try_clone().unwrap();
        let inbox = self.inbox.clone();
        thread::spawn(move || {
            if let Ok(mut exchange) = Exchange::receive(incoming) {
                while let Ok(Some(text)) = exchange.next_text() {
                    inbox.lock().unwrap().put(&text);
                }
            }
            inbox.lock().unwrap().awaited.remove(&id);
        });
        Sent { id, response, connection: Some(connection) }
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
