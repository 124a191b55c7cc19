//! The traits that the public types implement.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{Debug, Display};
use std::hash::{BuildHasherDefault, DefaultHasher, Hash};
use std::num::NonZero;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;

use failure_first::testing::{Client, Reply};
use failure_first::{
    Access, Batch, Caller, Code, Command, CommandOutput, Context, Effect, Error, Failure, Handle,
    Http, Json, Lazy, Link, Media, Page, Server, TaskStore, Text, ToolInfo, ToolInput, ToolSet,
    Window,
};
use rmcp::ServerHandler;
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Serialize;

/// Does not compile unless each type implements the traits after it.
macro_rules! implements {
    ($($type:ty: $($trait:path),+;)*) => {$(
        const _: () = {
            const fn check<T: $($trait +)+>() {}
            check::<$type>();
        };
    )*};
}

implements! {
    Access: Clone, Debug;
    Batch<String>: Debug;
    Caller: Clone, Debug, Default, Eq;
    Code: Copy, Debug, Display, Eq, Hash;
    Command: Debug;
    CommandOutput: Clone, Debug, PartialEq, Serialize, JsonSchema;
    Context: Clone, Debug, Default, ToolInput;
    Effect: Copy, Debug, Eq, Hash;
    Error: std::error::Error;
    Failure: Clone, Debug, Display;
    Handle: Clone, Debug;
    Http: Clone, Debug, Default;
    Json<u8>: Copy, Debug, Default, Eq;
    Lazy<String>: Debug;
    Link: Clone, Debug, PartialEq;
    Media: Clone, Debug, PartialEq, From<Link>;
    Page<f32, f32>: Clone, Debug, PartialEq;
    Server: Clone, Debug, ServerHandler;
    TaskStore: Clone, Debug, Default;
    Text: Clone, Debug, Default, PartialEq, Serialize, JsonSchema, From<String>, From<&'static str>;
    ToolInfo<'static>: Copy, Debug;
    ToolSet: Clone, Debug, Default;
    Window: Clone, Debug, Default, Eq, ToolInput;
    Client: Debug;
    Reply: Clone, Debug, From<CallToolResult>;
}

// The auto traits follow from private fields, so they can be lost without a word.
implements! {
    Access: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Batch<String>: Send, Sync, Unpin;
    Caller: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Code: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Command: Send, Sync, Unpin;
    CommandOutput: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Context: Send, Sync, Unpin;
    Effect: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Error: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Failure: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Handle: Send, Sync, Unpin;
    Http: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Json<u8>: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Lazy<String>: Send, Unpin;
    Link: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Media: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Page<f32, f32>: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Server: Send, Sync, Unpin;
    TaskStore: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Text: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    ToolInfo<'static>: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    ToolSet: Send, Sync, Unpin;
    Window: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
    Client: Send, Sync, Unpin;
    Reply: Send, Sync, Unpin, UnwindSafe, RefUnwindSafe;
}

/// It is `Send`, and has none of the other traits that the generic types could ask for.
struct Bare(Cell<u8>);

implements! {
    Batch<Bare>: Debug, Send, Sync;
    Lazy<Bare>: Debug, Send;
    Json<Bare>: Send;
    Page<Bare, Bare>: Send;
    Json<f32>: PartialEq;
    Json<String>: Clone;
}

type OtherHasher = BuildHasherDefault<DefaultHasher>;

implements! {
    bool: ToolInput;
    String: ToolInput;
    u8: ToolInput;
    u16: ToolInput;
    u32: ToolInput;
    u64: ToolInput;
    usize: ToolInput;
    i8: ToolInput;
    i16: ToolInput;
    i32: ToolInput;
    i64: ToolInput;
    isize: ToolInput;
    f32: ToolInput;
    f64: ToolInput;
    NonZero<u8>: ToolInput;
    NonZero<u16>: ToolInput;
    NonZero<u32>: ToolInput;
    NonZero<u64>: ToolInput;
    NonZero<usize>: ToolInput;
    Option<u8>: ToolInput;
    Box<u8>: ToolInput;
    Arc<u8>: ToolInput;
    Box<[u8]>: ToolInput;
    Arc<[u8]>: ToolInput;
    Box<str>: ToolInput;
    Arc<str>: ToolInput;
    PathBuf: ToolInput;
    Vec<u8>: ToolInput;
    VecDeque<u8>: ToolInput;
    BTreeSet<u8>: ToolInput;
    HashSet<u8, OtherHasher>: ToolInput;
    BTreeMap<String, u8>: ToolInput;
    HashMap<String, u8, OtherHasher>: ToolInput;
}
