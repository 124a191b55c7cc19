//! The SDK as an author would set it up, and a client that sends `_meta`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use failure_first::testing::{Client, Reply};
use failure_first::{CallRecord, Server};
use opentelemetry::trace::TracerProvider;
use opentelemetry::{KeyValue, global};
use opentelemetry_sdk::metrics::data::{AggregatedMetrics, Metric, MetricData, ResourceMetrics};
use opentelemetry_sdk::metrics::{InMemoryMetricExporter, SdkMeterProvider};
use opentelemetry_sdk::trace::{InMemorySpanExporter, SdkTracerProvider, SpanData};
use rmcp::ServiceError;
use serde_json::{Value, json};
use tokio::sync::MutexGuard;
use tracing::Level;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;

pub const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
pub const PARENT: &str = "b7ad6b7169203331";

static SPANS: LazyLock<InMemorySpanExporter> = LazyLock::new(|| {
    let exporter = InMemorySpanExporter::default();
    let provider = SdkTracerProvider::builder().with_simple_exporter(exporter.clone()).build();
    let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("tests"));
    tracing_subscriber::registry().with(LevelFilter::from(Level::INFO)).with(layer).init();
    exporter
});

/// What has been exported since the test began. Only one test has it at a time.
pub struct Telemetry {
    provider: SdkMeterProvider,
    metrics: InMemoryMetricExporter,
    _turn: MutexGuard<'static, ()>,
}

impl Telemetry {
    pub async fn start() -> Self {
        static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let turn = TURN.lock().await;
        SPANS.reset();
        let (provider, metrics) = install_meter_provider();
        Self { provider, metrics, _turn: turn }
    }

    pub fn replace_meter_provider(&mut self) {
        (self.provider, self.metrics) = install_meter_provider();
    }

    /// All that have ended.
    pub fn spans(&self) -> Vec<SpanData> {
        SPANS.get_finished_spans().unwrap()
    }

    /// Waits for `count` spans of this name to end, and gives them in the order of their starts.
    pub async fn spans_named(&self, name: &str, count: usize) -> Vec<SpanData> {
        let named = || self.spans().into_iter().filter(|span| span.name == name);
        until(name, || named().count() >= count).await;
        let mut spans: Vec<_> = named().collect();
        assert_eq!(spans.len(), count, "{name}");
        spans.sort_by_key(|span| span.start_time);
        spans
    }

    pub async fn span(&self, name: &str) -> SpanData {
        self.spans_named(name, 1).await.remove(0)
    }

    pub fn collect(&self) -> Vec<ResourceMetrics> {
        self.metrics.reset();
        self.provider.force_flush().unwrap();
        self.metrics.get_finished_metrics().unwrap()
    }

    pub fn with_metric<T>(&self, name: &str, read: impl FnOnce(&Metric) -> T) -> Option<T> {
        let collected = self.collect();
        let scopes = collected.iter().flat_map(ResourceMetrics::scope_metrics);
        scopes.flat_map(|scope| scope.metrics()).find(|metric| metric.name() == name).map(read)
    }

    /// Each series of a metric: the values of its labels in the order of their names, and then how
    /// much it has counted.
    pub fn series(&self, name: &str) -> Vec<String> {
        let series = self.with_metric(name, series).unwrap_or_default();
        let line = |(labels, count): (Labels, u64)| {
            format!("{} = {count}", labels.into_values().collect::<Vec<_>>().join(" "))
        };
        let mut lines: Vec<_> = series.into_iter().map(line).collect();
        lines.sort();
        lines
    }
}

fn install_meter_provider() -> (SdkMeterProvider, InMemoryMetricExporter) {
    let exporter = InMemoryMetricExporter::default();
    let provider = SdkMeterProvider::builder().with_periodic_exporter(exporter.clone()).build();
    global::set_meter_provider(provider.clone());
    (provider, exporter)
}

pub type Labels = BTreeMap<String, String>;

pub fn labels<'a>(pairs: impl IntoIterator<Item = &'a KeyValue>) -> Labels {
    pairs.into_iter().map(|pair| (pair.key.to_string(), pair.value.to_string())).collect()
}

pub fn series(metric: &Metric) -> Vec<(Labels, u64)> {
    match metric.data() {
        AggregatedMetrics::U64(MetricData::Sum(sum)) => {
            sum.data_points().map(|point| (labels(point.attributes()), point.value())).collect()
        }
        AggregatedMetrics::U64(MetricData::Histogram(all)) => {
            all.data_points().map(|point| (labels(point.attributes()), point.count())).collect()
        }
        AggregatedMetrics::F64(MetricData::Histogram(all)) => {
            all.data_points().map(|point| (labels(point.attributes()), point.count())).collect()
        }
        other => panic!("no metric of ours is like {other:?}"),
    }
}

pub fn attribute(span: &SpanData, name: &str) -> Option<String> {
    labels(&span.attributes).remove(name)
}

/// The fields of the one log event of this name in `span`.
pub fn event(span: &SpanData, name: &str) -> Labels {
    let events: Vec<_> = span.events.iter().filter(|event| event.name == name).collect();
    assert_eq!(events.len(), 1, "{name} in {:?}", span.events);
    labels(&events[0].attributes)
}

/// What an observer has been told.
#[derive(Clone, Default)]
pub struct Records(Arc<Mutex<Vec<CallRecord>>>);

impl Records {
    pub fn observe(&self, server: Server) -> Server {
        let records = self.clone();
        server.with_observer(move |call| records.0.lock().unwrap().push(call.clone()))
    }

    pub fn all(&self) -> Vec<CallRecord> {
        self.0.lock().unwrap().clone()
    }

    pub fn last(&self) -> CallRecord {
        self.all().pop().expect("a record")
    }

    /// The tool and the code of each.
    pub fn lines(&self) -> Vec<String> {
        let line = |call: &CallRecord| format!("{} {}", call.tool().unwrap_or("-"), call.code());
        self.all().iter().map(line).collect()
    }
}

pub async fn connect(server: Server) -> (Client, Records) {
    let records = Records::default();
    (Client::connect(records.observe(server)).await.unwrap(), records)
}

/// A call with any `params`, which may be answered with a JSON-RPC error.
pub async fn send(client: &Client, params: Value) -> Result<Reply, ServiceError> {
    client.peer().call_tool(serde_json::from_value(params).unwrap()).await.map(Reply::from)
}

/// A call whose parent is [`PARENT`], in [`TRACE`].
pub async fn call_traced(client: &Client, tool: &str, arguments: Value) -> Reply {
    let meta = json!({"traceparent": format!("00-{TRACE}-{PARENT}-01")});
    send(client, json!({"name": tool, "arguments": arguments, "_meta": meta})).await.unwrap()
}

/// Waits for something that another thread is about to do.
pub async fn until(what: &str, holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    let waited = tokio::time::timeout(Duration::from_secs(60), waiting).await;
    waited.unwrap_or_else(|_| panic!("waited in vain for {what}"));
}
