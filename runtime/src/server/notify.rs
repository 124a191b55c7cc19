//! `list_changed`, which each revision of the protocol sends in its own way.

use std::time::Duration;

use rmcp::model::ServerCapabilities;
use rmcp::service::SubscriptionContext;
use rmcp::{Peer, RoleServer};

use super::Server;
use super::wrapped::Outcome;
use crate::changes::List;

/// rmcp has no event for the end of a session, so it is looked for this often.
const SESSION_CHECK: Duration = Duration::from_secs(10);

impl Server {
    /// The older revision: for as long as the session lasts, of the lists that it knows of.
    pub(super) fn notify_session(&self, peer: Peer<RoleServer>, capabilities: &ServerCapabilities) {
        let mut changes = self.live.load.changes.watch();
        let (has_prompts, has_resources) =
            (capabilities.prompts.is_some(), capabilities.resources.is_some());
        tokio::spawn(async move {
            while !peer.is_transport_closed() {
                // A client that cannot be reached will list again when it is back.
                _ = match tokio::time::timeout(SESSION_CHECK, changes.next()).await {
                    Ok(None) => return,
                    Ok(Some(List::Tools)) => peer.notify_tool_list_changed().await,
                    Ok(Some(List::Prompts)) if has_prompts => {
                        peer.notify_prompt_list_changed().await
                    }
                    Ok(Some(List::Resources)) if has_resources => {
                        peer.notify_resource_list_changed().await
                    }
                    _ => Ok(()),
                };
            }
        });
    }

    /// The modern revision: on a subscription, which the wrapped handler may be using too.
    pub(super) async fn notify_subscription(&self, context: SubscriptionContext) -> Outcome<()> {
        let mut changes = self.live.load.changes.watch();
        let (sink, cancelled) = (context.sink().clone(), context.request_context().ct.clone());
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
            if self.inner().accepted_subscription_filter(context.requested()).is_some() {
                return self.inner().listen(context).await;
            }
            let _keeps_the_sink_open = context;
            cancelled.cancelled().await;
            Ok(())
        };
        tokio::select! {
            outcome = theirs => outcome,
            () = ours => Ok(()),
            () = self.live.leaving.cancelled() => Ok(()),
        }
    }
}
