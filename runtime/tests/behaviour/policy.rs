//! Who sees and may call what.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use failure_first::prelude::*;
use failure_first::testing::Reply;
use failure_first::{Access, Caller, Effect};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientCapabilities, ClientConfig, ElicitRequestParams,
    ElicitResult, ElicitationAction, ErrorData, ProtocolVersion,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{ClientHandler, ClientLifecycleMode, RoleClient, ServiceExt};
use serde_json::json;

use crate::session::{Session, server};

#[derive(Default)]
struct Notes {
    erased: AtomicUsize,
}

#[toolbox]
impl Notes {
    /// Says who is reading.
    #[failure_first_tool(
        effect(read_only),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 512)
    )]
    async fn read(&self, context: Context) -> String {
        context.caller().id().unwrap_or("local").to_owned()
    }

    /// Adds a note.
    #[failure_first_tool(
        effect(additive),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 512)
    )]
    async fn add(&self) {}

    /// Erases a note.
    #[failure_first_tool(
        effect(destructive),
        timeout(cancel, after = "30s"),
        truncate(max_bytes = 512)
    )]
    async fn erase(
        &self,
        /// Which.
        #[bounds(min = 1, max = 9)]
        note: usize,
        /// A key.
        #[bounds(min_len = 1, max_len = 9, default = "hunter2", secret)]
        _key: String,
    ) {
        self.erased.fetch_add(note, SeqCst);
    }
}

fn guarded(notes: &Arc<Notes>) -> Server {
    server(Notes::tools(notes.clone())).with_policy(|caller, tool| match tool.effect() {
        Effect::ReadOnly => Access::Allow,
        Effect::Destructive if caller.has_role("owner") => Access::Confirm,
        Effect::Destructive => Access::Hide,
        _ => Access::deny("the notebook is full", "Erase a note first."),
    })
}

fn owner() -> Caller {
    Caller::new("ada").with_role("owner")
}

fn erase(note: u8) -> CallToolRequestParams {
    CallToolRequestParams::new("erase")
        .with_arguments(json!({"note": note}).as_object().unwrap().clone())
}

#[tokio::test]
async fn a_tool_is_hidden_or_refused_by_caller_and_effect() {
    let notes = Arc::default();
    let guest = Session::with(guarded(&notes).with_caller(Caller::new("bob"))).await;
    assert_eq!(guest.names().await, ["read", "add"]);
    assert_eq!(guest.ok("read", json!({})).await["text"], "bob");
    assert_eq!(
        guest.call("add", json!({})).await.text(),
        "EXEC_DENIED: the notebook is full. Erase a note first.\nStage: execution. The tool did not run."
    );
    let error = guest.client.peer().call_tool_once(erase(1)).await.unwrap_err().to_string();
    assert!(error.contains("-32602") && error.contains("Unknown tool 'erase'. List"), "{error}");

    let owner = Session::with(guarded(&notes).with_caller(owner())).await;
    assert_eq!(owner.names().await, ["read", "add", "erase"]);
    let reply = owner.call("erase", json!({"note": 1})).await;
    assert!(
        reply.code() == Some("EXEC_DENIED") && reply.text().contains("cannot ask"),
        "{}",
        reply.text()
    );
    assert_eq!(notes.erased.load(SeqCst), 0);
}

#[tokio::test]
async fn a_read_only_server_is_one_line_and_no_policy_loosens_it() {
    let session = Session::with(
        server(Notes::tools(Notes::default())).read_only().with_policy(|_, _| Access::Allow),
    )
    .await;
    assert_eq!(session.names().await, ["read"]);
    let reply = session.call("add", json!({})).await;
    assert!(
        reply.code() == Some("EXEC_DENIED") && reply.text().contains("read-only"),
        "{}",
        reply.text()
    );
}

#[tokio::test]
async fn a_policy_that_panics_still_leaves_no_request_unanswered() {
    let server = server(Notes::tools(Notes::default())).with_policy(|_, _| panic!("no directory"));
    let client = failure_first::testing::Client::connect(server).await.unwrap();
    assert_eq!(client.call("read", json!({})).await.code(), Some("EXEC_INTERNAL"));
    assert!(
        client.peer().list_all_tools().await.unwrap_err().to_string().contains("EXEC_INTERNAL")
    );
}

/// A user who allows the erasing of note 1 alone.
#[derive(Default)]
struct User {
    asked: Mutex<Vec<String>>,
}

impl ClientHandler for User {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.capabilities = ClientCapabilities::builder().enable_elicitation().build();
        info
    }

    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let ElicitRequestParams::FormElicitationParams { message, .. } = request else {
            panic!("not a form")
        };
        let action = if message.contains("note: 1") {
            ElicitationAction::Accept
        } else {
            ElicitationAction::Decline
        };
        self.asked.lock().unwrap().push(message);
        Ok(ElicitResult::new(action))
    }
}

pub fn revisions() -> [ClientLifecycleMode; 2] {
    let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
    [ClientLifecycleMode::Initialize, ClientLifecycleMode::Discover { preferred_versions }]
}

pub async fn connect<C: ClientHandler>(
    server: impl rmcp::ServerHandler,
    client: C,
    lifecycle: ClientLifecycleMode,
) -> RunningService<RoleClient, C> {
    let (ours, theirs) = tokio::io::duplex(4096);
    tokio::spawn(async { server.serve(theirs).await.unwrap().waiting().await });
    rmcp::serve_client_with_lifecycle(client, ours, lifecycle).await.unwrap()
}

#[tokio::test]
async fn the_user_confirms_the_checked_arguments_on_either_revision() {
    for lifecycle in revisions() {
        let notes = Arc::default();
        let client =
            connect(guarded(&notes).with_caller(owner()), User::default(), lifecycle).await;
        let call = async |note| Reply::from(client.call_tool(erase(note)).await.unwrap());
        assert_eq!(call(10).await.code(), Some("PARAM_OUT_OF_RANGE"));
        assert_eq!(call(2).await.code(), Some("EXEC_DENIED"));
        assert!(!call(1).await.is_error());
        assert_eq!(notes.erased.load(SeqCst), 1);
        let asked = client.service().asked.lock().unwrap();
        assert_eq!(asked[1..], ["Allow the tool 'erase' to run?\nnote: 1\n_key: [secret]"]);
    }
}

#[tokio::test]
async fn a_confirmation_counts_only_for_the_arguments_that_were_shown() {
    let (notes, [_, modern]) = (Arc::default(), revisions());
    let client = connect(guarded(&notes).with_caller(owner()), User::default(), modern).await;
    let Ok(CallToolResponse::InputRequired(question)) =
        client.peer().call_tool_once(erase(1)).await
    else {
        panic!("the user was not asked");
    };
    let mut other = erase(2);
    assert!(question.request_state.is_some());
    other.request_state = question.request_state;
    other.input_responses = Some([("confirm".to_owned(), json!({"action": "accept"}))].into());
    assert!(matches!(
        client.peer().call_tool_once(other).await,
        Ok(CallToolResponse::InputRequired(_))
    ));
    assert_eq!(notes.erased.load(SeqCst), 0);
}

/// Rebuilds.
#[failure_first_tool(effect(additive), timeout(async, max_run = "1m"), truncate(max_bytes = 512))]
async fn rebuild() {}

#[tokio::test]
async fn the_task_tools_are_listed_only_for_a_caller_who_can_have_tasks() {
    assert!(Session::with(server(tools![rebuild]).read_only()).await.names().await.is_empty());
    let server = server(tools![rebuild]);
    server.handle().remove_tool("rebuild").unwrap();
    assert_eq!(Session::with(server).await.names().await, ["task_status", "task_cancel"]);
}
