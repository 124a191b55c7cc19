//! Checking and decoding arguments, beside `jsonschema` plus serde, and serde plus `garde`.

mod cases;

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use failure_first::__private::check_arguments;
use garde::Validate;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::client::{Launch, Load, Request, StdioServer};
use crate::report;
use crate::rounds::{Effort, TURN, median, medians};
use crate::servers::arguments::{Flat, Nested, tools};

/// Copies of the usual size: few enough to stay in the cache, and enough to hide the cost of
/// reading the clock.
const BATCH: usize = 40;

const SIDE_TURN: Duration = Duration::from_millis(20);

struct Shape {
    tool: &'static str,
    labels: [&'static str; 2],
    valid: fn(usize) -> Value,
    faulty: fn() -> Vec<Value>,
    with_serde: fn(Value) -> bool,
    with_garde: fn(Value) -> bool,
}

/// In the order of the tools in their set.
const SHAPES: [Shape; 2] = [
    Shape {
        tool: "flat",
        labels: ["flat, 5 fields", "flat, ten times the text"],
        valid: cases::flat,
        faulty: cases::faulty_flat,
        with_serde: with_serde::<Flat>,
        with_garde: with_garde::<Flat>,
    },
    Shape {
        tool: "nested",
        labels: ["nested, 10 objects", "nested, 100 objects"],
        valid: cases::nested,
        faulty: cases::faulty_nested,
        with_serde: with_serde::<Nested>,
        with_garde: with_garde::<Nested>,
    },
];

/// Takes parsed arguments, frees them and what it decoded, and says whether they were good.
type Side<'a> = &'a dyn Fn(Value) -> bool;

fn with_serde<T: DeserializeOwned>(arguments: Value) -> bool {
    black_box(serde_json::from_value::<T>(arguments)).is_ok()
}

fn with_garde<T: DeserializeOwned + Validate<Context = ()>>(arguments: Value) -> bool {
    serde_json::from_value::<T>(arguments).is_ok_and(|it| black_box(it).validate().is_ok())
}

pub fn run(effort: Effort) -> Result<()> {
    let mut server = StdioServer::start(&Launch::own("arguments", "stdio")?)?;
    let listed = server.ask(&Request::list_tools())?;
    let checker = check_arguments(&tools());
    let mut rows = Vec::new();
    let mut ratios = Vec::new();

    for (index, shape) in SHAPES.iter().enumerate() {
        let &Shape { tool, labels, valid, with_serde, with_garde, .. } = shape;
        let schema = listed["tools"].get(index).context("a tool is not listed")?;
        let validator = jsonschema::validator_for(&schema["inputSchema"])?;
        let ours = |arguments| match arguments {
            Value::Object(arguments) => black_box(checker.check(index, arguments)).is_ok(),
            _ => false,
        };
        let with_schema = |arguments| validator.is_valid(&arguments) && with_serde(arguments);
        let only_free = |arguments: Value| black_box(arguments).is_object();
        let sides: [Side<'_>; 5] = [&ours, &with_schema, &with_garde, &with_serde, &only_free];
        for faulty in (shape.faulty)() {
            let taken = sides[..3].iter().position(|side| side(faulty.clone()));
            ensure!(taken.is_none(), "the sides differ in their rules: {taken:?} takes {faulty}");
        }

        let time = |scale| {
            let arguments = valid(scale);
            medians(effort.rounds(15), &sides, |side| nanoseconds(side, &arguments, BATCH / scale))
        };
        let usual = time(1)?;
        let large = time(10)?;
        rows.extend([report::row(labels[0], usual, 0), report::row(labels[1], large, 0)]);

        let calls = [1, 10].map(|scale| Request::call(tool, valid(scale)));
        let [usual_call, large_call] = medians(effort.rounds(5), &calls, |request| {
            let load = Load { request, expected: None, in_flight: 1, time: TURN };
            Ok(server.measure(load)?.cpu_microseconds)
        })?;

        let [ours, with_schema, with_garde, ..] = usual;
        ratios.push(vec![
            tool.to_owned(),
            report::ratio(ours, with_schema),
            report::ratio(ours, with_garde),
            report::ratio(large[0], ours),
            report::ratio(large_call, usual_call),
        ]);
    }
    let headings = [
        "ns a check",
        "failure-first",
        "jsonschema + serde",
        "serde + garde",
        "serde, no bounds",
        "only freeing the input",
    ];
    report::table(&headings, &rows);
    let headings = [
        "Cost of a check",
        "time against jsonschema + serde",
        "time against serde + garde",
        "time at ten times the size",
        "server CPU at ten times the size",
    ];
    report::table(&headings, &ratios);
    Ok(())
}

/// The time of one check in the median batch. The copies are made while the clock stands still.
fn nanoseconds(side: Side<'_>, arguments: &Value, copies: usize) -> Result<f64> {
    let mut batch = Vec::new();
    let mut times = Vec::new();
    let since = Instant::now();
    while times.is_empty() || since.elapsed() < SIDE_TURN {
        batch.resize(copies, arguments.clone());
        let started = Instant::now();
        let taken = batch.drain(..).map(side).filter(|&is_taken| is_taken).count();
        times.push(started.elapsed().as_secs_f64() * 1e9 / copies as f64);
        ensure!(taken == copies, "valid arguments were refused: {arguments}");
    }
    Ok(median(times))
}
