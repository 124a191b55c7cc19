//! An issue tracker in memory, behind a REST API. It stands in for the service that you wrap.

mod auth;
mod error;
mod routes;
mod seed;
mod store;
mod validate;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpListener;

/// The endpoints of a newly seeded tracker.
pub fn router() -> axum::Router {
    routes::router(seed::store())
}

/// Serves a newly seeded tracker on a free loopback port, until the runtime shuts down.
pub async fn start() -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(axum::serve(listener, router()).into_future());
    Ok(address)
}
