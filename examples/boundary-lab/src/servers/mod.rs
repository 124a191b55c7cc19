//! The same tools twice: on plain rmcp, and on failure-first.

mod declared;
mod naive;
pub mod stopwatch;
mod work;

/// Serves on stdio until the client leaves. The log goes to stderr.
pub async fn serve(naive: bool) -> anyhow::Result<()> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).init();
    if naive { naive::serve().await } else { declared::serve().await }
}
