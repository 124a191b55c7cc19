//! What a body works with: its context, its failures and its child processes.

use std::error::Error;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};

use failure_first::{
    Caller, Code, Command, CommandOutput, Context, Failure, OrRejected, Text, ToolFailure, Window,
};
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use serde::Serialize;

use super::sendable;

fn caller<S: AsRef<str>>() {
    let _: fn(S) -> Caller = Caller::new;
    let _: fn(Caller, S) -> Caller = Caller::with_role;
    let _: fn() -> Caller = Caller::anonymous;
    let _: fn(&Caller) -> Option<&str> = Caller::id;
    let _: fn(&Caller) -> bool = Caller::is_anonymous;
    let _: fn(&Caller, &str) -> bool = Caller::has_role;
}

fn context<T, D, H, P>(context: &Context)
where
    T: Into<Option<u64>>,
    D: Serialize,
    H: Into<String>,
    P: AsRef<OsStr>,
{
    let _: fn(&Context) -> bool = Context::is_cancelled;
    let _: fn(&Context) -> Result<(), Failure> = Context::check_cancelled;
    let _: fn(&Context) = Context::cancel;
    let _: fn(&Context) -> Option<Instant> = Context::deadline;
    let _: fn(&Context) -> &Caller = Context::caller;
    let _: fn(&Context) -> Option<&RequestContext<RoleServer>> = Context::request;
    sendable::<()>(Context::cancelled(context));
    let _: fn(&Context, u64, T, &str) = Context::progress;
    let _: fn(&Context, D) = Context::partial;
    let _: fn(&Context, H) = Context::hint;
    let _: fn(&Context, P) -> Command = Context::command;
}

fn window<S: Into<String>>() {
    let _: fn(u64, usize) -> Window = Window::new;
    let _: fn(Window, S) -> Window = Window::with_cursor;
    let _: fn(&Window) -> u64 = Window::offset;
    let _: fn(&Window) -> usize = Window::limit;
    let _: fn(&Window) -> usize = Window::fetch;
    let _: fn(&Window) -> Option<&str> = Window::cursor;
}

fn failure_classes<F: Into<String>, C: Into<String>, R: Into<String>, D: Display>() {
    let _: fn(C, R) -> Failure = Failure::not_found;
    let _: fn(C, R) -> Failure = Failure::denied;
    let _: fn(C, R) -> Failure = Failure::rejected;
    let _: fn(C, R) -> Failure = Failure::unavailable;
    let _: fn(F, C, R) -> Failure = Failure::invalid;
    let _: fn(D) -> Failure = Failure::internal;
}

fn failure<E: Into<Box<dyn Error + Send + Sync>>>() {
    let _: fn(Failure, Duration) -> Failure = Failure::retry_after;
    let _: fn(Failure, E) -> Failure = Failure::caused_by;
    let _: fn(&Failure) -> Code = Failure::code;
    let _: fn(&Failure) -> &str = Failure::cause;
    let _: fn(&Failure) -> &str = Failure::remedy;
    let _: fn(Code) -> &'static str = Code::as_str;
}

fn question_mark<E: Into<Box<dyn Error + Send + Sync>> + 'static>() {
    let _: fn(E) -> Failure = Failure::from;
}

fn or_rejected<T, E: Display, R: Into<String>>() {
    let _: fn(Result<T, E>, R) -> Result<T, Failure> = OrRejected::<T>::or_rejected;
}

/// The trait can be implemented by hand with this one method, and be an object.
struct ByHand(Box<dyn ToolFailure>);

impl ToolFailure for ByHand {
    fn to_failure(&self) -> Failure {
        self.0.to_failure()
    }
}

fn command<A, V, I, P, B>(command: Command)
where
    A: AsRef<OsStr>,
    V: AsRef<OsStr>,
    I: IntoIterator<Item: AsRef<OsStr>>,
    P: AsRef<Path>,
    B: Into<Vec<u8>>,
{
    let _: fn(Command, A) -> Command = Command::arg;
    let _: fn(Command, I) -> Command = Command::args;
    let _: fn(Command, A, V) -> Command = Command::env;
    let _: fn(Command) -> Command = Command::env_clear;
    let _: fn(Command, P) -> Command = Command::current_dir;
    let _: fn(Command, B) -> Command = Command::stdin;
    let _: fn(Command, usize) -> Command = Command::max_output;
    let _: fn(Command) -> Result<CommandOutput, Failure> = Command::output_blocking;
    sendable::<Result<CommandOutput, Failure>>(Command::output(command));
}

fn command_output(output: CommandOutput) -> (Option<i32>, Option<i32>, Text, Text) {
    let _: fn(&CommandOutput) -> bool = CommandOutput::success;
    (output.exit_code, output.signal, output.stdout, output.stderr)
}
