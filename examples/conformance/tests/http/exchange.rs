//! One HTTP request, on a connection of its own that closes when the exchange is dropped.

use std::net::SocketAddr;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use sse_stream::SseStream;
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::soon;

pub struct Exchange {
    pub response: Response<Incoming>,
    connection: JoinSet<hyper::Result<()>>,
}

/// The JSON-RPC messages of a response, as they arrive.
pub struct Messages {
    stream: BoxStream<'static, Value>,
    _connection: JoinSet<hyper::Result<()>>,
}

impl Exchange {
    pub async fn open(address: SocketAddr, request: Request<String>) -> Self {
        let stream = TokioIo::new(TcpStream::connect(address).await.unwrap());
        let (mut sender, driver) = hyper::client::conn::http1::handshake(stream).await.unwrap();
        let mut connection = JoinSet::new();
        connection.spawn(driver);
        Self { response: soon(sender.send_request(request)).await.unwrap(), connection }
    }

    pub fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name).map(|value| value.to_str().unwrap())
    }

    pub async fn text(self) -> String {
        let bytes = soon(self.response.into_body().collect()).await.unwrap().to_bytes();
        String::from_utf8(bytes.into()).unwrap()
    }

    pub fn messages(self) -> Messages {
        let is_stream = self.header("content-type") == Some("text/event-stream");
        let (status, body) = (self.status(), self.response.into_body());
        let texts = match is_stream {
            true => SseStream::new(body)
                .filter_map(async |event| event.unwrap().data.filter(|data| !data.is_empty()))
                .boxed(),
            false => stream::once(body.collect())
                .map(|body| String::from_utf8(body.unwrap().to_bytes().into()).unwrap())
                .boxed(),
        };
        let parse = move |text: String| {
            serde_json::from_str(&text).unwrap_or_else(|_| panic!("HTTP {status}: {text}"))
        };
        Messages { stream: texts.map(parse).boxed(), _connection: self.connection }
    }
}

impl Messages {
    /// `None` at the orderly end of the response. A connection that breaks fails the test.
    pub async fn next(&mut self) -> Option<Value> {
        soon(self.stream.next()).await
    }

    /// The result or the error, after any notifications.
    pub async fn answer(mut self) -> Value {
        loop {
            let message = self.next().await.expect("an answer before the end");
            if message.get("method").is_none() {
                return message;
            }
        }
    }
}
