//! `list_changed`, which each revision of the protocol sends in its own way.

use std::time::Duration;

use rmcp::model::ServerCapabilities;
use rmcp::service::SubscriptionContext;
use rmcp::{Peer, RoleServer};
use tokio_util::sync::CancellationToken;

use super::{McpResult, RequestContext, Server};
use crate::work::List;

/// How often to look whether a session has ended, as rmcp has no event for that.
const SESSION_CHECK: Duration = Duration::from_secs(10);

/// When to stop notifying the client that sent an `initialize`. Our HTTP transport puts it in the
/// extensions of that request, or of its HTTP request, since sessions can come and go there by the
/// thousand between two checks.
#[derive(Clone, Default)]
pub(super) struct NotifyUntil(pub CancellationToken);

impl NotifyUntil {
    /// For a client that is not to be notified.
    #[cfg(feature = "http")]
    pub(super) fn never() -> Self {
        let until = Self::default();
        until.0.cancel();
        until
    }

    pub(super) fn of(context: &RequestContext) -> Self {
        let over_http = || context.extensions.get::<http::request::Parts>()?.extensions.get();
        context.extensions.get().or_else(over_http).cloned().unwrap_or_default()
    }
}

/// The older revision: notifies for as long as the session lasts, of the lists that it knows of.
pub(super) fn during_session(
    server: &Server,
    peer: Peer<RoleServer>,
    capabilities: &ServerCapabilities,
    NotifyUntil(end): NotifyUntil,
) {
    let mut changes = server.dispatcher.changes.watch();
    let has_prompts = capabilities.prompts.is_some();
    let has_resources = capabilities.resources.is_some();
    tokio::spawn(end.run_until_cancelled_owned(async move {
        while !peer.is_transport_closed() {
            // A client that cannot be reached will list again when it is back.
            _ = match tokio::time::timeout(SESSION_CHECK, changes.next()).await {
                Ok(None) => return,
                Ok(Some(List::Tools)) => peer.notify_tool_list_changed().await,
                Ok(Some(List::Prompts)) if has_prompts => peer.notify_prompt_list_changed().await,
                Ok(Some(List::Resources)) if has_resources => {
                    peer.notify_resource_list_changed().await
                }
                _ => Ok(()),
            };
        }
    }));
}

/// The modern revision: notifies on a subscription, which the wrapped handler may be using too.
pub(super) async fn during_subscription(
    server: &Server,
    context: SubscriptionContext,
) -> McpResult<()> {
    let mut changes = server.dispatcher.changes.watch();
    let sink = context.sink().clone();
    let cancelled = context.request_context().ct.clone();
    let ours = async {
        while let Some(list) = changes.next().await {
            // The sink refuses what the client did not ask for.
            _ = match list {
                List::Tools => sink.notify_tool_list_changed().await,
                List::Prompts => sink.notify_prompt_list_changed().await,
                List::Resources => sink.notify_resource_list_changed().await,
            };
        }
    };
    let theirs = async {
        let handler = server.wrapped.handler();
        if handler.accepted_subscription_filter(context.requested()).is_some() {
            return handler.listen(context).await;
        }
        let _keeps_the_sink_open = context;
        cancelled.cancelled().await;
        Ok(())
    };
    tokio::select! {
        outcome = theirs => outcome,
        () = ours => Ok(()),
        () = server.dispatcher.shutdown.begun.cancelled() => Ok(()),
    }
}
