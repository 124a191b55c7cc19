//! What the suite's scenarios ask for and this library can declare. The suite fixes the names.

mod callbacks;
mod changes;
mod content;
mod documents;
mod logging;

pub use documents::add_documents;

use failure_first::{Handle, ToolSet};
use rmcp::RoleServer;
use rmcp::model::{LoggingLevel, ProtocolVersion};
use rmcp::service::RequestContext;
use tokio::sync::watch;

pub fn tools(handle: Handle, log_level: watch::Receiver<LoggingLevel>) -> ToolSet {
    content::tools()
        .and(callbacks::tools())
        .and(logging::Logger::tools(logging::Logger { session_level: log_level }))
        .and(changes::Switches::tools(changes::Switches { handle }))
}

fn is_modern(request: &RequestContext<RoleServer>) -> bool {
    request.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
}
