//! Streamable HTTP, on the address that the user gave and no other.
//!
//! rmcp's transport keeps the session, writes the headers of each revision and resumes streams. It
//! makes its requests through [`Backend`], which sees each answer before rmcp has parsed it.

mod backend;
mod endpoint;
mod fault;
mod response;

use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use tokio::sync::watch;

use self::backend::Backend;
pub use self::endpoint::Endpoint;
use self::fault::Fault;
use super::breakdown::Breakdown;
use super::tap::Tap;

/// A server at a URL. The first fault ends the connection to it.
pub struct Remote {
    endpoint: Endpoint,
    fault: watch::Receiver<Option<Fault>>,
}

impl Remote {
    /// Nothing is sent until the transport is used.
    pub fn new(
        endpoint: &Endpoint,
        tap: &Tap,
    ) -> Result<(Self, StreamableHttpClientTransport<Backend>), Breakdown> {
        let (faults, fault) = watch::channel(None);
        let backend = Backend::new(endpoint, tap, faults)?;
        // A call is never sent twice, so a session that has ended is not opened again.
        let config = StreamableHttpClientTransportConfig::with_uri(endpoint.to_string())
            .reinit_on_expired_session(false);
        let transport = StreamableHttpClientTransport::with_client(backend, config);
        Ok((Self { endpoint: endpoint.clone(), fault }, transport))
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Awaits `answer`, unless there is a fault first.
    pub async fn unless_faulty<T>(&mut self, answer: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            Ok(_) = self.fault.wait_for(Option::is_some) => None,
            answer = answer => Some(answer),
        }
    }

    /// Why the server has not answered `step`, and will not.
    pub fn breakdown(&self, step: &str) -> Breakdown {
        let fault = self.fault.borrow().clone().unwrap_or(Fault::EndedEarly);
        fault.into_breakdown(step, &self.endpoint)
    }
}
