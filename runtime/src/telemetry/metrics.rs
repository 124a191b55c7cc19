//! The metrics, which go to OpenTelemetry's global meter provider. docs/telemetry.md lists them.

use std::sync::{Arc, RwLock, Weak};
use std::time::Duration;

use opentelemetry::metrics::{Counter, Histogram, MeterProvider};
use opentelemetry::{InstrumentationScope, KeyValue, global};

use super::{CallRecord, Channel, METHOD, OPERATION, Outcome};
use crate::sync::{read, write};

const TOOL: &str = "gen_ai.tool.name";
const CODE: &str = "failure_first.code";
const FIELD: &str = "failure_first.field";

/// The bucket boundaries that the conventions for MCP advise.
const CALL_SECONDS: [f64; 14] =
    [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0];

const WORK_SECONDS: [f64; 12] =
    [0.1, 1.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1_800.0, 3_600.0, 14_400.0];

const REPLY_BYTES: [f64; 10] = [
    250.0,
    1_000.0,
    2_000.0,
    4_000.0,
    8_000.0,
    16_000.0,
    32_000.0,
    64_000.0,
    250_000.0,
    1_000_000.0,
];

type Provider = dyn MeterProvider + Send + Sync;

struct Instruments {
    /// Weak, as a provider shuts down when it is dropped.
    provider: Weak<Provider>,
    call_duration: Histogram<f64>,
    work_duration: Histogram<f64>,
    reply_size: Histogram<u64>,
    calls: Counter<u64>,
    cuts: Counter<u64>,
    repairs: Counter<u64>,
    faults: Counter<u64>,
}

pub(crate) fn call_answered(call: &CallRecord, channel: Channel) {
    let instruments = Instruments::current();
    let tool = call.tool.clone().map(|tool| KeyValue::new(TOOL, tool));
    let status = call.outcome.status;

    let mut labels = Vec::with_capacity(6);
    labels.push(KeyValue::new("mcp.method.name", METHOD));
    labels.push(KeyValue::new("gen_ai.operation.name", OPERATION));
    labels.extend(tool.clone());
    labels.extend(status.error_type().map(|error| KeyValue::new("error.type", error)));
    labels.extend(channel.revision.map(|date| KeyValue::new("mcp.protocol.version", date)));
    labels.extend(channel.transport.map(|name| KeyValue::new("network.transport", name)));
    instruments.call_duration.record(call.duration.as_secs_f64(), &labels);

    labels.clear();
    labels.extend(tool.clone());
    labels.push(KeyValue::new(CODE, status.as_str()));
    instruments.calls.add(1, &labels);

    let tool = tool.as_slice();
    if let Some(bytes) = call.reply_bytes {
        instruments.reply_size.record(bytes as u64, tool);
    }
    for path in call.repaired() {
        instruments.repairs.add(1, &with_field(tool, path));
    }
    instruments.count_cut_and_faults(tool, &call.outcome);
}

pub(super) fn work_ended(tool: &Arc<str>, outcome: &Outcome, duration: Duration) {
    let instruments = Instruments::current();
    let tool = KeyValue::new(TOOL, tool.clone());
    let labels = [tool.clone(), KeyValue::new(CODE, outcome.status.as_str())];
    instruments.work_duration.record(duration.as_secs_f64(), &labels);
    instruments.count_cut_and_faults(&[tool], outcome);
}

/// The arguments as a whole have no field.
fn with_field(labels: &[KeyValue], path: &str) -> Vec<KeyValue> {
    let mut labels = labels.to_vec();
    if !path.is_empty() {
        labels.push(KeyValue::new(FIELD, path.to_owned()));
    }
    labels
}

impl Instruments {
    /// Those of the provider that is installed now. An instrument stays with the provider that
    /// made it, so one from before the author's set-up would never record anything.
    fn current() -> Arc<Self> {
        static LATEST: RwLock<Option<Arc<Instruments>>> = RwLock::new(None);
        let provider = global::meter_provider();
        if let Some(latest) = &*read(&LATEST)
            && std::ptr::addr_eq(latest.provider.as_ptr(), Arc::as_ptr(&provider))
        {
            return latest.clone();
        }
        let instruments = Arc::new(Self::new(&provider));
        *write(&LATEST) = Some(instruments.clone());
        instruments
    }

    fn new(provider: &Arc<Provider>) -> Self {
        let scope = InstrumentationScope::builder(env!("CARGO_PKG_NAME"))
            .with_version(env!("CARGO_PKG_VERSION"));
        let meter = provider.meter_with_scope(scope.build());
        let counter = |name: &'static str, unit: &'static str, description: &'static str| {
            meter.u64_counter(name).with_unit(unit).with_description(description).build()
        };
        Self {
            provider: Arc::downgrade(provider),
            call_duration: meter
                .f64_histogram("mcp.server.operation.duration")
                .with_unit("s")
                .with_description("The time from a request until its reply is ready")
                .with_boundaries(CALL_SECONDS.into())
                .build(),
            work_duration: meter
                .f64_histogram("failure_first.work.duration")
                .with_unit("s")
                .with_description("The time of work that ended after its call was answered")
                .with_boundaries(WORK_SECONDS.into())
                .build(),
            reply_size: meter
                .u64_histogram("failure_first.reply.size")
                .with_unit("By")
                .with_description("The size of a reply's text and media")
                .with_boundaries(REPLY_BYTES.into())
                .build(),
            calls: counter("failure_first.calls", "{call}", "Calls, by the code of their reply"),
            cuts: counter("failure_first.cuts", "{reply}", "Replies with only a part of a result"),
            repairs: counter("failure_first.repairs", "{call}", "Calls that had a field repaired"),
            faults: counter("failure_first.faults", "{call}", "Calls that had a field refused"),
        }
    }

    /// `tool` is the tool's label, unless the tool is unknown.
    fn count_cut_and_faults(&self, tool: &[KeyValue], outcome: &Outcome) {
        if outcome.is_cut {
            self.cuts.add(1, tool);
        }
        for (path, code) in &outcome.refused {
            let mut labels = with_field(tool, path);
            labels.push(KeyValue::new(CODE, code.as_str()));
            self.faults.add(1, &labels);
        }
    }
}
