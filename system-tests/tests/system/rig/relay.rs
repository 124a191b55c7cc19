//! An address in front of a test's store, which can lead to another store or fall silent.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::valkey::Valkey;

pub struct Relay {
    port: u16,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    store_port: u16,
    /// How many connections it has taken.
    connections: usize,
    /// How many of them, from the first on, pass nothing.
    silent: usize,
    /// What was sent on those.
    swallowed: Vec<u8>,
    is_dropped: bool,
}

impl Relay {
    pub fn to(store: &Valkey) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let relay = Self { port, state: Arc::default() };
        relay.lead_to(store);
        let state = relay.state.clone();
        thread::spawn(move || accept(&listener, &state));
        relay
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// For new connections. Those that are open stay where they are.
    pub fn lead_to(&self, store: &Valkey) {
        self.state.lock().unwrap().store_port = store.port();
    }

    /// The connections that are open stay open, and pass nothing from now on.
    pub fn silence(&self) {
        let mut state = self.state.lock().unwrap();
        state.silent = state.connections;
    }

    /// Sends the store what the silent connections have swallowed, and gives its first answer.
    pub fn deliver_late(&self) -> String {
        let state = self.state.lock().unwrap();
        let mut store = TcpStream::connect(("127.0.0.1", state.store_port)).unwrap();
        assert!(!state.swallowed.is_empty());
        store.write_all(&state.swallowed).unwrap();
        let mut answer = [0; 1024];
        let len = store.read(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[..len]).into_owned()
    }

    pub fn connections(&self) -> usize {
        self.state.lock().unwrap().connections
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).is_dropped = true;
        // This wakes the thread that accepts.
        _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn accept(listener: &TcpListener, shared: &Arc<Mutex<State>>) {
    for client in listener.incoming().flatten() {
        let mut state = shared.lock().unwrap();
        if state.is_dropped {
            return;
        }
        let index = state.connections;
        state.connections += 1;
        let Ok(store) = TcpStream::connect(("127.0.0.1", state.store_port)) else { continue };
        let there = (client.try_clone().unwrap(), store.try_clone().unwrap());
        for (from, to) in [there, (store, client)] {
            let shared = shared.clone();
            thread::spawn(move || pass_on(from, to, index, &shared));
        }
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, index: usize, shared: &Mutex<State>) {
    let mut buffer = [0; 16 * 1024];
    while let Ok(len @ 1..) = from.read(&mut buffer) {
        let mut state = shared.lock().unwrap();
        if index < state.silent {
            state.swallowed.extend(&buffer[..len]);
            continue;
        }
        drop(state);
        if to.write_all(&buffer[..len]).is_err() {
            break;
        }
    }
    _ = to.shutdown(Shutdown::Both);
}
