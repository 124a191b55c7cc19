//! A tool that lets its secret out in whichever way it is asked to.

use std::collections::BTreeMap;
use std::io;
use std::thread;

use failure_first::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

/// A way out.
#[derive(ToolInput)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Cause,
    Remedy,
    Field,
    Details,
    Chain,
    Quoted,
    Url,
    Hint,
    Cut,
    Progress,
    Partial,
    PartialKey,
    PartialText,
    LateValue,
    BatchLabel,
    BatchItem,
    BatchAccount,
    OutputAsDetails,
    StoppedOutput,
    Program,
    Panic,
    SpawnedPanic,
    TaskPanic,
    ThreadPanic,
    LateThreadPanic,
}

#[derive(Serialize)]
struct Log {
    log: Text,
}

fn denied(cause: &str) -> Failure {
    Failure::denied(cause, "Ask.")
}

/// Every byte but a letter or a digit, as the strictest encoders do.
fn percent_encoded(text: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    text.bytes().map(encode).collect()
}

/// `text` is the secret with padding, and `long` is so many of those that any cut meets one.
async fn let_out(way: Way, text: String, context: Context) -> Result<Text, Failure> {
    let long = text.repeat(1 + 6_000 / text.len());
    let print = |script| context.command("sh").args(["-c", script, &long]).max_output(700);
    let account = |batch: Batch<Log>| {
        drop(batch);
        Err(denied("no"))
    };
    match way {
        Way::Cause => Err(denied(&long)),
        Way::Remedy => Err(Failure::rejected("no", long)),
        Way::Field => Err(Failure::invalid(long, "no", "Ask.")),
        Way::Details => Err(denied("no").with_details(long)),
        Way::Chain => Err(io::Error::other(long).into()),
        Way::Quoted => Err(denied(&format!("{:?}", format!("{text:?}")))),
        Way::Url => {
            let url = format!("GET /?key={}", percent_encoded(&long));
            Err(denied(&url).caused_by(url.clone()))
        }
        Way::Hint => {
            context.hint(long);
            Ok("done".into())
        }
        Way::Cut => Ok(Text::new("done").cut(long)),
        Way::Progress => {
            context.progress(1, None, &long);
            Ok("done".into())
        }
        Way::Partial => {
            context.partial([text]);
            Err(denied("no"))
        }
        Way::PartialKey => {
            context.partial(BTreeMap::from([(text, u64::MAX)]));
            Err(denied("no"))
        }
        Way::PartialText => {
            context.partial(Log { log: long.into() });
            Err(denied("no"))
        }
        Way::LateValue => {
            context.cancel();
            context.is_cancelled();
            Ok(long.into())
        }
        Way::BatchLabel => account(Batch::new([long])),
        Way::BatchItem => {
            account(Batch::run_blocking([1], |_| Err(denied(&text).with_details(&long))))
        }
        Way::BatchAccount => account(Batch::run_blocking([1], |_| {
            Ok::<_, Failure>(Log { log: long.clone().into() })
        })),
        Way::OutputAsDetails => {
            let output = print(r#"printf %s "$0""#).output().await?;
            Err(denied("no").with_details(output.stdout.as_str()))
        }
        Way::StoppedOutput => {
            let file = crate::stage::directory().join("printed");
            let output = print(r#"printf %s "$0"; : > "$1"; sleep 120"#).arg(&file).output();
            let cancel = async {
                while std::fs::remove_file(&file).is_err() {
                    tokio::time::sleep(crate::stage::TICK).await;
                }
                context.cancel();
            };
            tokio::join!(output, cancel).0.map(|_| "done".into())
        }
        Way::Program => context.command(&text).output().await.map(|_| "done".into()),
        Way::Panic => panic!("{long}"),
        Way::SpawnedPanic => context.spawn_blocking(move || panic!("{long}")).await,
        Way::TaskPanic => tokio::spawn(async move { panic!("{text:?}") }).await.unwrap(),
        Way::ThreadPanic => {
            thread::spawn(move || panic!("{long}")).join().map_err(|_| denied("no"))
        }
        Way::LateThreadPanic => {
            thread::spawn(move || {
                crate::stage::block_for("late");
                panic!("late {text}");
            });
            Ok("done".into())
        }
    }
}

macro_rules! leaks {
    ($($tool:ident($($truncate:tt)*) -> $output:ty = $run:ident;)*) => {$(
        /// Lets its secret out.
        #[failure_first_tool(effect(read_only), timeout(cancel, after = "10m"), truncate($($truncate)*))]
        async fn $tool(
            /// The secret.
            #[bounds(min_len = 1, max_len = 100, secret)]
            token: String,
            /// How many dots come before it.
            #[bounds(min = 0, max = 100)]
            padding: usize,
            /// How.
            way: Way,
            context: Context,
        ) -> Result<$output, Failure> {
            $run(way, ".".repeat(padding) + &token, context).await
        }
    )*};
}

leaks! {
    leak(max_bytes = 2_000, keep = ends) -> Text = let_out;
    leak_small(max_bytes = 600, paging = none) -> Text = let_out;
    leak_kept(max_bytes = 2_000, store = 100_000) -> Text = let_out;
    leak_value(max_bytes = 2_000, store = 100_000) -> Json<Value> = as_value;
    leak_batch(max_bytes = 2_000) -> Batch<u8> = as_foreign_batch;
}

async fn as_value(way: Way, text: String, context: Context) -> Result<Json<Value>, Failure> {
    let text = let_out(way, text, context).await?;
    Ok(Json(json!({"text": text.as_str()})))
}

/// The batch is made where it cannot find its call.
async fn as_foreign_batch(_: Way, text: String, _: Context) -> Result<Batch<u8>, Failure> {
    let failures = [denied(&text).with_details(&text), Failure::internal(&text)];
    let run = move || Batch::run_blocking([0, 1], |item: usize| Err(failures[item].clone()));
    Ok(tokio::task::spawn_blocking(run).await?)
}

pub fn all() -> ToolSet {
    tools![leak, leak_small, leak_kept, leak_value, leak_batch]
}
