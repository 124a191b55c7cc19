//! `POST /chat/completions`.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use ureq::http::{Response, StatusCode, Uri};
use ureq::{Agent, Body};

/// Long enough for a model on one busy core to read a tool list.
const PATIENCE: Duration = Duration::from_secs(600);

/// How often a request is sent before its 429 or 503 counts as an error.
const MAX_TRIES: u32 = 8;

/// An OpenAI-compatible API.
#[derive(Clone)]
pub struct Endpoint {
    agent: Agent,
    url: String,
    api_key: Option<String>,
}

pub(super) struct Completion {
    pub message: Value,
    /// Whether `max_tokens` or the model's context ended the message.
    pub is_cut_off: bool,
    pub prompt_tokens: Option<u64>,
}

impl Endpoint {
    /// `base_url` is the part before `/chat/completions`.
    pub fn new(base_url: &str, api_key: Option<String>) -> Result<Self> {
        let url = format!("{}/chat/completions", base_url.trim_end_matches('/'));
        let uri: Uri = url.parse().unwrap_or_default();
        ensure!(
            matches!(uri.scheme_str(), Some("http" | "https")),
            "`{base_url}` is not an HTTP address; write it like http://127.0.0.1:8080/v1"
        );
        // This fails only if a provider is already installed, which serves as well.
        #[allow(deprecated, reason = "the other provider is a large C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut config =
            Agent::config_builder().http_status_as_error(false).timeout_global(Some(PATIENCE));
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        Ok(Self { agent: config.build().into(), url, api_key })
    }

    pub(super) async fn complete(&self, request: Value) -> Result<Completion> {
        let endpoint = self.clone();
        tokio::task::spawn_blocking(move || endpoint.post(&request)).await?
    }

    fn post(&self, body: &Value) -> Result<Completion> {
        #[derive(Deserialize)]
        struct Answer {
            choices: (Choice,),
            #[serde(default)]
            usage: Value,
        }
        #[derive(Deserialize)]
        struct Choice {
            message: Value,
            finish_reason: Option<String>,
        }

        let url = &self.url;
        let mut response = self.send_until_taken(body)?;
        let status = response.status();
        let text = response.body_mut().read_to_string()?;
        let excerpt: String = text.chars().take(500).collect();
        ensure!(
            pause(&response, MAX_TRIES).is_none(),
            "{url} answered {status} {MAX_TRIES} times: {excerpt:?}; run the same command later, \
             which goes on from here"
        );
        ensure!(
            status.is_success(),
            "{url} answered {status}: {excerpt:?}; check --model, --settings and OPENAI_API_KEY, \
             or try `--calling prompt` if the model has no native tool calling"
        );
        let Answer { choices: (choice,), usage } =
            serde_json::from_str(&text).with_context(|| {
                format!("{url} sent no chat completion but {excerpt:?}; correct --base-url")
            })?;
        Ok(Completion {
            message: choice.message,
            is_cut_off: choice.finish_reason.as_deref() == Some("length"),
            prompt_tokens: usage["prompt_tokens"].as_u64(),
        })
    }

    /// Sends `body` again while the endpoint asks for a pause.
    fn send_until_taken(&self, body: &Value) -> Result<Response<Body>> {
        for tries in 1..MAX_TRIES {
            let response = self.send(body)?;
            let Some(pause) = pause(&response, tries) else { return Ok(response) };
            eprintln!("{} answered {}; retrying in {pause:?}", self.url, response.status());
            thread::sleep(pause);
        }
        self.send(body)
    }

    fn send(&self, body: &Value) -> Result<Response<Body>> {
        let url = &self.url;
        let mut request = self.agent.post(url).content_type("application/json");
        if let Some(key) = &self.api_key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        request.send(body.to_string()).with_context(|| {
            format!("no answer from {url}; start the model's server or correct --base-url")
        })
    }
}

/// How long to wait after the request was sent `tries` times. `None` if `response` asks for no pause.
fn pause(response: &Response<Body>, tries: u32) -> Option<Duration> {
    if ![StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE]
        .contains(&response.status())
    {
        return None;
    }
    let header = response.headers().get("retry-after");
    let asked = header.and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    Some(Duration::from_secs(asked.unwrap_or(1 << tries)).min(PATIENCE))
}
