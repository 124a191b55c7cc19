//! An OpenAI-compatible endpoint on loopback that answers from a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use agent_eval::model::{Calling, Endpoint, Model};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Value,
}

pub struct Mock {
    pub base_url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// Answers with `messages` in order, and then with the last one for ever.
    pub fn saying(messages: Vec<Value>) -> Self {
        Self::answering(move |index, request| {
            let completion = json!({
                "choices": [{"message": messages[index.min(messages.len() - 1)]}],
                "usage": {"prompt_tokens": request.to_string().len()},
            });
            (200, completion.to_string())
        })
    }

    /// Always answers with `message`, and says that the token limit ended it.
    pub fn cut_off(message: Value) -> Self {
        let completion = json!({"choices": [{"message": message, "finish_reason": "length"}]});
        Self::answering(move |_, _| (200, completion.to_string()))
    }

    /// `answer` maps a request's position and body to a status and a body.
    pub fn answering(answer: impl Fn(usize, &Value) -> (u16, String) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            for (index, stream) in listener.incoming().enumerate() {
                let mut stream = stream.unwrap();
                let request = read(&stream);
                let (status, body) = answer(index, &request.body);
                log.lock().unwrap().push(request);
                let length = body.len();
                let head =
                    format!("content-length: {length}\r\nretry-after: 0\r\nconnection: close");
                write!(stream, "HTTP/1.1 {status} Scripted\r\n{head}\r\n\r\n{body}").unwrap();
            }
        });
        Self { base_url, requests }
    }

    pub fn model(&self, calling: Calling) -> Model {
        Model {
            endpoint: Endpoint::new(&self.base_url, None).unwrap(),
            name: "scripted".to_owned(),
            calling,
            settings: serde_json::Map::new(),
        }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0, "cut request");
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.unwrap().parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap() }
}

pub fn text(content: &str) -> Value {
    json!({"role": "assistant", "content": content})
}

pub fn call(name: &str, arguments: Value) -> Value {
    calls(&[(name, &arguments.to_string())])
}

pub fn calls(calls: &[(&str, &str)]) -> Value {
    let entry = |(index, (name, arguments))| json!({"id": format!("c{index}"), "type": "function", "function": {"name": name, "arguments": arguments}});
    let entries: Vec<Value> = calls.iter().copied().enumerate().map(entry).collect();
    json!({"role": "assistant", "content": null, "tool_calls": entries})
}
