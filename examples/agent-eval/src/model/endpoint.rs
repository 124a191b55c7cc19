//! `POST /chat/completions`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use ureq::Agent;
use ureq::http::Uri;

/// Long enough for a model on one busy core to read a tool list.
const PATIENCE: Duration = Duration::from_secs(600);

/// An OpenAI-compatible API.
#[derive(Clone)]
pub struct Endpoint {
    agent: Agent,
    url: String,
    api_key: Option<String>,
}

pub(super) struct Completion {
    pub message: Value,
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
        struct Response {
            choices: (Choice,),
            #[serde(default)]
            usage: Value,
        }
        #[derive(Deserialize)]
        struct Choice {
            message: Value,
        }

        let url = &self.url;
        let mut request = self.agent.post(url).content_type("application/json");
        if let Some(key) = &self.api_key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let mut response = (request.send(body.to_string())).with_context(|| {
            format!("no answer from {url}; start the model's server or correct --base-url")
        })?;
        let status = response.status();
        let text = response.body_mut().read_to_string()?;
        let excerpt: String = text.chars().take(500).collect();
        ensure!(
            status.is_success(),
            "{url} answered {status}: {excerpt:?}; check --model, --settings and OPENAI_API_KEY, \
             or try `--calling prompt` if the model has no native tool calling"
        );
        let Response { choices: (choice,), usage } =
            serde_json::from_str(&text).with_context(|| {
                format!("{url} sent no chat completion but {excerpt:?}; correct --base-url")
            })?;
        Ok(Completion { message: choice.message, prompt_tokens: usage["prompt_tokens"].as_u64() })
    }
}
