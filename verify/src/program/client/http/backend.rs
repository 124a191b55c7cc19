//! The requests that rmcp's transport asks for, made with hyper. It follows no redirect, and
//! reads no proxy from the environment.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use http::header::{ACCEPT, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Response, StatusCode};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper_rustls::{ConfigBuilderExt, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
};
use rustls::{ClientConfig, RootCertStore};
use tokio::sync::watch;

use super::endpoint::Endpoint;
use super::fault::Fault;
use super::response::{self, Events};
use crate::program::client::breakdown::{Breakdown, Class};
use crate::program::client::tap::Tap;

const SESSION_ID: &str = "mcp-session-id";
const LAST_EVENT_ID: &str = "last-event-id";
const AGENT: &str = concat!("failure-first/", env!("CARGO_PKG_VERSION"));

type Error = StreamableHttpError<io::Error>;
/// The headers that the revision in use requires.
type ProtocolHeaders = HashMap<HeaderName, HeaderValue>;

#[derive(Clone)]
pub struct Backend {
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    endpoint: Endpoint,
    tap: Tap,
    faults: watch::Sender<Option<Fault>>,
}

impl Backend {
    pub fn new(
        endpoint: &Endpoint,
        tap: &Tap,
        faults: watch::Sender<Option<Fault>>,
    ) -> Result<Self, Breakdown> {
        let connector = HttpsConnectorBuilder::new()
            .with_tls_config(tls_config(endpoint)?)
            .https_or_http()
            .enable_http1()
            .build();
        let client = Client::builder(TokioExecutor::new()).build(connector);
        Ok(Self { client, endpoint: endpoint.clone(), tap: tap.clone(), faults })
    }

    async fn send(
        &self,
        method: Method,
        session: Option<&str>,
        protocol_headers: ProtocolHeaders,
        body: String,
    ) -> Result<Response<Incoming>, Fault> {
        let mut headers: HeaderMap = self.endpoint.headers.clone();
        headers.extend(protocol_headers);
        headers.entry(USER_AGENT).or_insert(HeaderValue::from_static(AGENT));
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        if method == Method::POST {
            headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        }
        if let Some(session) = session {
            headers.insert(SESSION_ID, session.parse().expect("it came in a header"));
        }

        let mut request = Request::new(Full::from(body));
        *request.method_mut() = method;
        *request.uri_mut() = self.endpoint.url.clone();
        *request.headers_mut() = headers;
        self.client.request(request).await.map_err(|error| Fault::of_request(&error))
    }

    async fn post(
        &self,
        message: &ClientJsonRpcMessage,
        session: Option<&str>,
        protocol_headers: ProtocolHeaders,
    ) -> Result<StreamableHttpPostResponse, Fault> {
        let json = serde_json::to_value(message).expect("a message is JSON");
        let body = json.to_string();
        let is_request = matches!(message, JsonRpcMessage::Request(_));
        if is_request {
            self.tap.sent(json);
        }
        let response = self.send(Method::POST, session, protocol_headers, body).await?;

        let status = response.status();
        if status == StatusCode::NOT_FOUND && session.is_some() {
            return Err(Fault::SessionEnded);
        }
        if status.is_success() && !is_request {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let new_session = response::header(&response, SESSION_ID).map(str::to_owned);
        if response::is_event_stream(&response) {
            return Ok(StreamableHttpPostResponse::Sse(self.events(response), new_session));
        }
        let answer = response::answer(response, &self.tap).await?;
        Ok(StreamableHttpPostResponse::Json(answer, new_session))
    }

    /// Asks for the rest of an event stream that ended before its answer.
    async fn resume(
        &self,
        last_event: &str,
        session: Option<&str>,
        mut protocol_headers: ProtocolHeaders,
    ) -> Option<Events> {
        protocol_headers.insert(HeaderName::from_static(LAST_EVENT_ID), last_event.parse().ok()?);
        let response =
            self.send(Method::GET, session, protocol_headers, String::new()).await.ok()?;
        response::is_event_stream(&response).then(|| self.events(response))
    }

    fn events(&self, response: Response<Incoming>) -> Events {
        let backend = self.clone();
        response::events(response, self.tap.clone(), move |fault| backend.report(fault))
    }

    /// The first fault is the cause of any that follow.
    fn report(&self, fault: Fault) {
        self.faults.send_modify(|first| {
            first.get_or_insert(fault);
        });
    }
}

impl StreamableHttpClient for Backend {
    type Error = io::Error;

    async fn post_message(
        &self,
        _url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _token: Option<String>,
        protocol_headers: ProtocolHeaders,
    ) -> Result<StreamableHttpPostResponse, Error> {
        self.post(&message, session.as_deref(), protocol_headers).await.map_err(|fault| {
            // A cancel follows a timeout, which is what the user must be told of.
            if !is_cancel(&message) {
                self.report(fault);
            }
            Error::TransportChannelClosed
        })
    }

    async fn get_stream(
        &self,
        _url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _token: Option<String>,
        protocol_headers: ProtocolHeaders,
    ) -> Result<Events, Error> {
        // Without an event, this is the stream for a server's own messages, which nothing here reads.
        let last_event = last_event.ok_or(Error::ServerDoesNotSupportSse)?;
        self.resume(&last_event, session.as_deref(), protocol_headers).await.ok_or_else(|| {
            self.report(Fault::EndedEarly);
            Error::ServerDoesNotSupportSse
        })
    }

    async fn delete_session(
        &self,
        _url: Arc<str>,
        session: Arc<str>,
        _token: Option<String>,
        protocol_headers: ProtocolHeaders,
    ) -> Result<(), Error> {
        // A server may refuse, and let the session expire.
        self.send(Method::DELETE, Some(&session), protocol_headers, String::new()).await.ok();
        Ok(())
    }
}

fn is_cancel(message: &ClientJsonRpcMessage) -> bool {
    let JsonRpcMessage::Notification(message) = message else {
        return false;
    };
    matches!(message.notification, ClientNotification::CancelledNotification(_))
}

/// Trusts what the system does. A machine with no certificates can still use plain HTTP.
fn tls_config(endpoint: &Endpoint) -> Result<ClientConfig, Breakdown> {
    #[allow(deprecated, reason = "the other provider is a large C build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions");
    if !endpoint.uses_tls() {
        return Ok(builder.with_root_certificates(RootCertStore::empty()).with_no_client_auth());
    }
    let builder = builder.with_native_roots().map_err(|_| {
        let message = format!(
            "there is no CA certificate to check {endpoint} with. Install the system's \
             certificates, or set SSL_CERT_FILE to a PEM file of them."
        );
        Breakdown::new(Class::Unreachable, message)
    })?;
    Ok(builder.with_no_client_auth())
}
